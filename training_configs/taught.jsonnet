// The shipped model, trained on with text that two teachers labelled. `make taught-model` runs every step.
(import 'lib/shipped.libsonnet') + {
  train_data_path+: {
    fiction: { path: 'data/taught/fiction.jsonl', language: 'en', scheme: 'litbank' },
    news: { path: 'data/taught/news.jsonl', language: 'nl', scheme: 'openboek' },
  },
  data_loader+: {
    window: { max_words: 2400 },
    mix: { type: 'weighted', weights: { fiction: 58, litbank: 16, gum: 11, openboek: 8, news: 7 } },
    batches_per_epoch: 330,
  },
  model+: {
    start_from: 'default',
    auto_int8: true,
    pair_scorer+: { dialogue_prior: true },
  },
  encoder_rate:: 3e-4,
  trainer+: { num_epochs: 1, optimizer+: { lr: 5e-4 } },
}
