// Table 1: English with Chinese.
(import 'english.jsonnet') + (import '../lib/parallel.libsonnet') + {
  target:: 'zh',
}
