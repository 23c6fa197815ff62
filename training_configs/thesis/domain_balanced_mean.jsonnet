// Figures 11 and 12: balanced batches and the mean loss.
(import '../lib/adversarial.libsonnet')
