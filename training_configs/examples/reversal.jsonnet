// One short epoch on OntoGUM and OpenBoek that shows what gradient reversal does.
// For the run without it, add: -o '{"model.domain_head.reversal": null}'
(import '../lib/adversarial.libsonnet') + (import '../lib/stand_ins.libsonnet') + {
  // Far too large for real use, so that the effect is plain in so few steps.
  model+: { domain_head+: { weight: 100 } },
  trainer+: { num_epochs: 1 },
}
