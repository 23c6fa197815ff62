// English fiction, on a CPU.
local litbank = { language: 'en', scheme: 'litbank' };

(import 'lib/small.libsonnet') + {
  train_data_path: litbank { path: 'data/litbank/conll@train' },
  validation_data_path: litbank { path: 'data/litbank/conll@dev' },
}
