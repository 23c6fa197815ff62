// Section 4.2: SpanBERT, with German BERT on the target side.
(import 'spanbert.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'de',
  after:: 'paper/spanbert',
  model+: { cross_lingual+: { encoder: $.encoder_options('german_bert') } },
}
