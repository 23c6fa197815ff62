// Tables 3 and 5: XLM-R on Dutch without singletons.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'xlmr',
  languages:: ['nl'],
}
