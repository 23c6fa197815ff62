// Figure 16: the head learns at 1e-6.
(import '../lib/adversarial.libsonnet') + {
  domain_rate:: 1e-6,
  model+: { domain_head+: { weight: 0.1 } },
}
