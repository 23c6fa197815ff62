// The model that `load()` gives.
(import 'lib/shipped.libsonnet') + {
  data_loader+: { window: { max_words: 2400 } },
  model+: { encoder+: { frozen_layers: 2, masking: 0.05 } },
  trainer+: { num_epochs: 8 },
}
