// Tables 1, 4 and 5: BERT on English.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'bert',
}
