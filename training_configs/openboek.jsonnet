// Dutch fiction, on a CPU, in a short run.
local openboek = { language: 'nl', scheme: 'openboek' };

(import 'lib/small.libsonnet') + {
  train_data_path: openboek { path: 'data/openboek/coref@train' },
  validation_data_path: openboek { path: 'data/openboek/coref@dev' },
  trainer+: { num_epochs: 3 },
}
