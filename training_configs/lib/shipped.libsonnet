// The shipped models: English and Dutch, from corpora that allow commercial use.
local corpora(part) = {
  litbank: { path: 'data/litbank/conll@' + part, language: 'en', scheme: 'litbank' },
  openboek: { path: 'data/openboek/coref@' + part, language: 'nl', scheme: 'openboek' },
  gum: { path: 'data/gum/dep@' + part, language: 'en', scheme: 'gum' },
};

(import 'small.libsonnet') + {
  local config = self,
  encoder_rate:: 5e-4,

  train_data_path: corpora('train') + {
    gum+: { skip_genres: ['essay', 'fiction', 'letter', 'podcast', 'whow'] },
  },
  validation_data_path: corpora('dev') + { gum+: { speakers: false } },

  model+: {
    encoder+: { frozen_layers: 2, masking: 0.05, segment_length: 512, segment_jitter: 0.5 },
    max_span_width: 30,
    mention_loss: 1.5,
    span_size: 384,
    max_antecedents: 30,
    nearest: 10,
    coarse_loss: 0.4,
    decoder: { by: 'entity' },
    lexical_dropout: 0.1,
    pair_scorer+: { hidden_sizes: [384], features+: ['gap'] },
    // Both mark every kind of entity, which LitBank does not.
    default_scheme: { nl: 'openboek', '*': 'gum' },
  },

  trainer+: {
    optimizer+: {
      lr: 1e-3,
      weight_decay: 0.05,
      parameter_groups: [
        [['transformer\\.model'], { lr: config.encoder_rate }],
        [['bilinear'], { lr: 3e-4 }],
        // These start at zero and must reach whole logits in a few hundred steps.
        [['prior', 'schemes'], { lr: 3e-2, weight_decay: 0 }],
      ],
    },
  },
}
