// Table 1: English with Arabic.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'ar',
}
