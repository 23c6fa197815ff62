// Figure 14: alpha rises from 0 to 1.
(import '../lib/adversarial.libsonnet') + {
  model+: { domain_head+: { weight: $.ramp(0, 45000) } },
}
