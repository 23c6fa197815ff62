// Table 1: English with Russian.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'ru',
}
