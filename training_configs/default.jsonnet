// The model that `load()` gives.
(import 'lib/shipped.libsonnet') + {
  data_loader+: { window: { max_words: 2400 } },
  trainer+: { num_epochs: 7 },
}
