// The model that `load()` gives.
(import 'lib/shipped.libsonnet') + {
  data_loader+: { window: { max_words: 2400 } },
  // Fitted on dev data by benchmarks/accuracy.py, after the run. Training does not read it.
  model+: { decoder+: { calibration: { first: [0.61, -0.32], named: [0.47, 0.35], other: [0.27, 0.8] } } },
  trainer+: { num_epochs: 7 },
}
