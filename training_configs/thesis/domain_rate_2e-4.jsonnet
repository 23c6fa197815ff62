// Figure 16: the head learns at 2e-4.
(import '../lib/adversarial.libsonnet') + {
  domain_rate:: 2e-4,
  model+: { domain_head+: { weight: 0.1 } },
}
