// A third language needs only a config: here German, from ParCorFull (non-commercial).
(import '../lib/adversarial.libsonnet') + (import '../lib/stand_ins.libsonnet') + {
  german(part):: { path: 'data/parcorfull/%s/DE' % part, language: 'de', scheme: 'parcorfull' },

  train_data_path+: { de: $.german('[DT]*') { part_words: 1000 } },
  validation_data_path+: { de: $.german('news') },
  data_loader+: { mix: { type: 'temperature', temperature: 3 } },
  model+: { domain_head+: { weight: 0.1 } },
}
