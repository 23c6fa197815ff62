// Added to any thesis or paper config: open corpora, and a model that a CPU can train.
local small = import 'small.libsonnet';
local documents = { en: 177, nl: 50 };

{
  local config = self,

  // The test parts are kept for last, so dev stands in for them.
  sources(split):: {
    local part = if split == 'train' then 'train' else 'dev',
    en: { path: 'data/gum/coref/ontogum/conllu@' + part, scheme: 'ontogum' },
    // Balancing counts documents, so the books are cut to the size of SoNaR's.
    // Dev has only two, and a bootstrap needs more.
    nl: { path: 'data/openboek/coref@' + part, scheme: 'openboek', part_words: if split == 'train' then 1500 else 1000 },
  },
  encoder_options(name):: small.model.encoder { model_name: config.encoders[name], layers: 4, frozen_layers: 0 },
  rates:: { encoder: 5e-4, head: 1e-3 },
  dutch_weight:: documents.en / documents.nl,
  // The same shape over a shorter run. The thesis's has 49,080 steps.
  ramp(delay, duration):: { unit: 'fraction', delay: delay / 49080, duration: duration / 49080 },

  // Every run has as many updates, each on about as many words.
  local share = if config.updates == 'dutch_share' then documents.nl / (documents.en + documents.nl) else 1,
  data_loader+: { window: { max_words: 500, cover: false }, batches_per_epoch: std.round(200 * share) },
  model+: small.model {
    encoder: config.encoder_options(config.encoder),
    inference_order: 1,
    precision: 'auto',
    max_span_width: 30,
    max_antecedents: 30,
    nearest: 10,
    coarse_loss: 0.4,
    lexical_dropout: 0.1,
  },
  more_groups+:: [[['bilinear'], { lr: 3e-4 }], [['prior', 'schemes'], { lr: 3e-2 }]],
  trainer+: { num_epochs: 4, learning_rate_scheduler: small.trainer.learning_rate_scheduler },
}
