// Table 1: English with Spanish.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'es',
}
