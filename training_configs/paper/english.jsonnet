// Table 1: the baseline.
(import '../lib/paper.libsonnet')
