// Section 4.1: English with a copy of itself.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'en',
}
