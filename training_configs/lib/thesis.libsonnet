// D'Oosterlinck (2021), chapters 5 and 6.
(import 'papers.libsonnet') + {
  max_segments:: 30,
  net_size:: 1000,
  model+: { inference_order: 2 },
  trainer+: { num_epochs: 20 },
}
