// The first 18 layers of XLM-R large. It labels Dutch news for taught.jsonnet.
(import 'lib/shipped.libsonnet') + {
  data_loader+: {
    window: { max_words: 1300 },
    mix: { type: 'weighted', weights: { litbank: 17, openboek: 7, gum: 7 } },
  },
  model+: {
    encoder+: { model_name: 'FacebookAI/xlm-roberta-large', layers: 18, frozen_layers: 8, masking: 0 },
    pair_scorer+: { dialogue_prior: true },
  },
  encoder_rate:: 3e-4,
  trainer+: { num_epochs: 3 },
}
