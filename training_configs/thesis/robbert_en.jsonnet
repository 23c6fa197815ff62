// Tables 1, 4 and 5: RobBERT on English.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'robbert',
}
