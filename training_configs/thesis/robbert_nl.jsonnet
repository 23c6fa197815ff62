// Tables 3 and 5: RobBERT on Dutch without singletons.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'robbert',
  languages:: ['nl'],
}
