// Figure 8a: pooled input, no reversal.
(import '../lib/adversarial.libsonnet') + {
  data_loader+: { mix: { type: 'full' } },
  model+: { domain_head+: { inputs: 'pooled', reduction: 'sum', reversal: null } },
}
