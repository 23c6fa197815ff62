// Labels English fiction for taught.jsonnet: 20 layers of RoBERTa large, on LitBank alone.
local shipped = import 'lib/shipped.libsonnet';

shipped {
  train_data_path: { litbank: shipped.train_data_path.litbank },
  validation_data_path: { litbank: shipped.validation_data_path.litbank },
  data_loader+: { window: { max_words: 1300 } },
  model+: {
    encoder+: { model_name: 'FacebookAI/roberta-large', layers: 20, frozen_layers: 10, masking: 0.03 },
    pair_scorer+: { dialogue_prior: true },
    default_scheme: 'litbank',
  },
  encoder_rate:: 3e-4,
  trainer+: { num_epochs: 5 },
}
