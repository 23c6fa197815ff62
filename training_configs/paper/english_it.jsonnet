// Table 1: English with Italian.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'it',
}
