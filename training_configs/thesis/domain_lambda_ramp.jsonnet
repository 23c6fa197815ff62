// Figure 13: lambda rises from 0 to 1.
(import '../lib/adversarial.libsonnet') + {
  model+: { domain_head+: { reversal: $.ramp(0, 45000) } },
}
