// Table 1: English with Catalan.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'ca',
}
