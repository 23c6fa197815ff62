// Table 1: English with Dutch.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'nl',
}
