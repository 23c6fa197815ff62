// The shipped model, trained further on a small corpus of your own. See docs/fine-tuning.md.
local own(part) = { path: 'data/own/%s.jsonl' % part, scheme: 'own' };

(import 'lib/shipped.libsonnet') + {
  train_data_path: own('train'),
  validation_data_path: own('dev'),
  // Short windows give a small corpus more steps, and short documents share one.
  data_loader+: { window: { max_words: 600 }, max_batch_words: 600 },
  model+: { start_from: 'default', default_scheme: null },
  encoder_rate:: 2e-4,
  trainer+: { num_epochs: 4, optimizer+: { lr: 3e-4 } },
}
