// The model, data and settings that the thesis and the parallel-data paper share.
(import 'base.libsonnet') + {
  local config = self,

  encoders:: {
    bert: 'google-bert/bert-base-cased',
    robbert: 'pdelobelle/robbert-v2-dutch-base',
    xlmr: 'FacebookAI/xlm-roberta-base',
    spanbert: 'SpanBERT/spanbert-base-cased',
    german_bert: 'google-bert/bert-base-german-cased',
  },
  encoder:: 'xlmr',
  segment_length:: 128,
  max_segments:: error 'set max_segments',
  net_size:: error 'set net_size',
  rates:: { encoder: 1e-5, head: 2e-4 },
  encoder_options(name):: {
    model_name: config.encoders[name],
    segment_length: config.segment_length,
    activation_checkpointing: true,
  },

  // A split is train, dev or test.
  sources(split):: {
    en: {
      path: 'data/ontonotes/**/%s/data/english' % (if split == 'dev' then 'development' else split),
      scheme: 'ontonotes',
    },
    nl: { path: 'data/sonar@' + split, scheme: 'sonar' },
  },
  corpus(language, split, singletons)::
    config.sources(split)[language] + { language: language, singletons: singletons && language == 'nl' },
  languages:: ['en'],
  dutch_singletons:: false,
  corpora(split):: { [l]: config.corpus(l, split, config.dutch_singletons) for l in config.languages },

  // For overlays that fix the number of updates: 'all', or the 'dutch_share' of the full mix's.
  updates:: 'all',

  // What has to exist first. `mlcoref table` makes it.
  runs:: 'runs',
  after:: null,
  translations:: [],

  train_data_path: config.corpora('train'),
  validation_data_path: config.corpora('dev'),
  data_loader+: {
    window: {
      max_segments: config.max_segments,
      segment_length: config.segment_length,
      tokenizer: config.encoders[config.encoder],
      cover: false,
    },
  },

  model+: {
    encoder: config.encoder_options(config.encoder),
    start_from: if config.after != null then '%s/%s/seed%d/model.tar.gz' % [config.runs, config.after, config.seed],
    max_span_width: 30,
    feature_size: 20,
    mention_scorer: { hidden_sizes: [config.net_size], dropout: 0.3 },
    pruning: { spans_per_word: 0.4 },
    max_antecedents: 50,
    pair_scorer: {
      hidden_sizes: [config.net_size],
      dropout: 0.3,
      max_segment_distance: config.max_segments - 1,
    },
    window: null,
    singletons: false,
    lexical_dropout: 0.3,
    precision: 'fp32',
  },

  more_groups:: [],
  trainer+: {
    optimizer+: {
      lr: config.rates.head,
      parameter_groups: [
        [['transformer\\.model.*(?<!LayerNorm\\.weight)(?<!bias)$'], { lr: config.rates.encoder, warmup: 0.1, weight_decay: 0.01 }],
        [['transformer\\.model.*(LayerNorm\\.weight|bias)$'], { lr: config.rates.encoder, warmup: 0.1 }],
      ] + config.more_groups,
    },
  },
}
