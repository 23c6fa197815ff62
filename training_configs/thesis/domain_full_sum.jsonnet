// Figure 9: the full mix and a summed loss, which collapses.
(import '../lib/adversarial.libsonnet') + {
  data_loader+: { mix: { type: 'full' } },
  model+: { domain_head+: { reduction: 'sum' } },
}
