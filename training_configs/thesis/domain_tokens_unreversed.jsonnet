// Figure 8b: token input, no reversal.
(import '../lib/adversarial.libsonnet') + {
  data_loader+: { mix: { type: 'full' } },
  model+: { domain_head+: { reduction: 'sum', reversal: null } },
}
