// Table 1: English with German.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'de',
}
