// What every config shares. Fields with two colons are settings; they do not reach AllenNLP.
{
  local config = self,
  seed:: 1,

  random_seed: config.seed,
  numpy_seed: config.seed,
  pytorch_seed: config.seed,

  dataset_reader: { type: 'mlcoref' },
  datasets_for_vocab_creation: ['train'],
  data_loader: { type: 'mlcoref', window: {}, mix: { type: 'full' } },
  validation_data_loader: { type: 'mlcoref', training: false },

  model: {
    type: 'mlcoref',
    encoder: {},
    mention_scorer: {},
    pair_scorer: {},
    pruning: {},
  },

  trainer: {
    type: 'mlcoref',
    optimizer: { type: 'mlcoref_adamw' },
    learning_rate_scheduler: { type: 'mlcoref_linear' },
    grad_norm: 1,
    validation_metric: '+mean_coref_f1',
    checkpointer: { keep_most_recent_by_count: 1, save_every_num_batches: 200 },
    callbacks: [{ type: 'tensorboard', summary_interval: 20, should_log_parameter_statistics: false }],
  },
  evaluation: { type: 'mlcoref' },
}
