// Section 4.2: the SpanBERT baseline.
(import '../lib/paper.libsonnet') + {
  encoder:: 'spanbert',
  segment_length:: 384,
  max_segments:: 3,
  rates:: { encoder: 2e-5, head: 1e-4 },
}
