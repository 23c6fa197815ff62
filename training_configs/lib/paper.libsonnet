// Tang and Hardmeier (2023): the monolingual baseline.
(import 'papers.libsonnet') + {
  max_segments:: 11,
  net_size:: 3000,
  trainer+: { num_epochs: 24 },
}
