// Table 8: the full mix, without singletons.
(import '../lib/thesis.libsonnet') + {
  languages:: ['en', 'nl'],
}
