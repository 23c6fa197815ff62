// Tables 3 and 5: BERT on Dutch without singletons.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'bert',
  languages:: ['nl'],
}
