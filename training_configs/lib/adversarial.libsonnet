// D'Oosterlinck (2021), chapter 7: the document-balanced mix with a domain head.
(import 'thesis.libsonnet') + {
  local config = self,
  languages:: ['en', 'nl'],
  data_loader+: { mix: { type: 'balanced', by: 'documents' } },
  model+: { domain_head: { inputs: 'tokens', reduction: 'mean', reversal: 1, weight: 1 } },

  domain_rate:: 2e-4,
  more_groups:: [[['domain_head'], { lr: config.domain_rate }]],
  ramp(delay, duration):: { start: 0, end: 1, delay: delay, duration: duration },

  // The thesis's schedules run for 45,000 steps, and 20 balanced epochs have only 16,360.
  trainer+: { num_epochs: if config.data_loader.mix.type == 'full' then 20 else 60 },
}
