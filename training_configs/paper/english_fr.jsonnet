// Table 1: English with French.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'fr',
}
