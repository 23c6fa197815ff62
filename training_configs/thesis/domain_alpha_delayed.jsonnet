// Figure 15: alpha waits, then rises to 1.
(import '../lib/adversarial.libsonnet') + {
  model+: { domain_head+: { weight: $.ramp(20000, 25000) } },
}
