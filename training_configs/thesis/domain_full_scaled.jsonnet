// Section 7.3.3: the full mix, with the Dutch loss scaled by the ratio of batches.
(import '../lib/adversarial.libsonnet') + {
  data_loader+: { mix: { type: 'full' } },
  dutch_weight:: 2802 / 409,
  model+: { domain_head+: { language_weights: { nl: $.dutch_weight } } },
}
