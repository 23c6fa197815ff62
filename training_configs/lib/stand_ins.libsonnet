// Added to any thesis or paper config: open corpora, and a model that a CPU can train.
local small = import 'small.libsonnet';

{
  local config = self,

  // The test parts are kept for last, so dev stands in for them.
  sources(split):: {
    local part = if split == 'train' then 'train' else 'dev',
    en: { path: 'data/gum/coref/ontogum/conllu@' + part, scheme: 'ontogum' },
    // Balancing by document needs documents of about one size.
    nl: { path: 'data/openboek/coref@' + part, scheme: 'openboek' } +
        if split == 'train' then { part_words: 1000 } else {},
  },
  encoder_options(name):: small.model.encoder { model_name: config.encoders[name], layers: 6, frozen_layers: 1 },
  rates:: { encoder: 4e-4, head: 8e-4 },
  dutch_weight:: 177 / 71,
  // The same shape over a shorter run. The thesis's has 49,080 steps.
  ramp(delay, duration):: { unit: 'fraction', delay: delay / 49080, duration: duration / 49080 },

  data_loader+: { window: small.data_loader.window },
  model+: small.model { encoder: config.encoder_options(config.encoder), inference_order: 1 },
  trainer+: { num_epochs: small.trainer.num_epochs, learning_rate_scheduler: small.trainer.learning_rate_scheduler },
}
