// The same data on the first 18 layers of XLM-R large.
(import 'lib/shipped.libsonnet') + {
  data_loader+: { window: { max_words: 1000 } },
  model+: { encoder+: { model_name: 'FacebookAI/xlm-roberta-large', layers: 18, frozen_layers: 8, masking: 0 } },
  encoder_rate:: 3e-4,
  trainer+: { num_epochs: 4 },
}
