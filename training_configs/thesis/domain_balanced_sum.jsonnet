// Figure 10: balanced batches and a summed loss, which collapses.
(import '../lib/adversarial.libsonnet') + {
  model+: { domain_head+: { reduction: 'sum' } },
}
