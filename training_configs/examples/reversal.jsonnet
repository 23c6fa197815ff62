// One short epoch on OntoGUM and OpenBoek that shows what gradient reversal does.
// For the run without it, add: -o '{"model.domain_head.reversal": null}'
(import '../lib/adversarial.libsonnet') + (import '../lib/stand_ins.libsonnet') + {
  data_loader+: { window: { max_words: 400 } },
  model+: {
    encoder+: { layers: 4 },
    // The coreference loss is a sum over some 5,000 spans, which a mean over tokens has to match.
    domain_head+: { weight: 100 },
  },
  trainer+: { num_epochs: 1 },
}
