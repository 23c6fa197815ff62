// One short epoch on OntoGUM and OpenBoek that shows what gradient reversal does.
// For the run without it, add: -o '{"model.domain_head.reversal": null}'
(import '../lib/adversarial.libsonnet') + (import '../lib/stand_ins.libsonnet') + {
  // The coreference loss is a sum over some 10,000 spans, which a mean over tokens has to match.
  model+: { domain_head+: { weight: 100 } },
  trainer+: { num_epochs: 1 },
}
