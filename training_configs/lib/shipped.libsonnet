// The shipped models: English and Dutch, from corpora that allow commercial use.
local corpora(part) = {
  litbank: { path: 'data/litbank/conll@' + part, language: 'en', scheme: 'litbank' },
  openboek: { path: 'data/openboek/coref@' + part, language: 'nl', scheme: 'openboek' },
  gum: { path: 'data/gum/dep@' + part, language: 'en', scheme: 'gum' },
};

(import 'small.libsonnet') + {
  train_data_path: corpora('train') + {
    gum+: { skip_genres: ['essay', 'fiction', 'letter', 'podcast', 'whow'] },
  },
  validation_data_path: corpora('dev') + { gum+: { speakers: false } },

  model+: {
    encoder+: { segment_length: 512, segment_jitter: 0.5 },
    max_span_width: 30,
    span_size: 384,
    pair_scorer+: { hidden_sizes: [384], features+: ['gap'] },
    // Both mark every kind of entity, which LitBank does not.
    default_scheme: { nl: 'openboek', '*': 'gum' },
  },
}
