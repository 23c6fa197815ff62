// A model that learns from little data on a CPU: a cut-down XLM-R with LoRA, and small scorers.
(import 'base.libsonnet') + {
  data_loader+: { window: { max_words: 800 } },

  model+: {
    encoder: {
      model_name: 'FacebookAI/xlm-roberta-base',
      layers: 9,
      frozen_layers: 3,
      lora: { rank: 32, alpha: 64 },
      dropout: 0,
      segment_length: 384,
      word_pooling: 'ends',
      word_size: 512,
    },
    max_span_width: 20,
    mention_scorer: { hidden_sizes: [256], dropout: 0.1 },
    mention_loss: 1,
    pruning: { spans_per_word: 1, threshold: -1.5, gold_plus: 0.4 },
    span_size: 256,
    max_antecedents: 40,
    pair_scorer: {
      hidden_sizes: [256],
      dropout: 0.1,
      features: ['distance', 'sentence_distance', 'word_match', 'speaker'],
    },
    scheme_embedding: true,
    lexical_dropout: 0.2,
    metadata_dropout: 0.5,
  },

  trainer+: {
    num_epochs: 6,
    optimizer+: { lr: 8e-4, parameter_groups: [[['transformer\\.model'], { lr: 4e-4 }]] },
    learning_rate_scheduler+: { warmup: 0.03 },
  },
}
