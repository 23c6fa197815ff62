// Tables 1, 4 and 5: XLM-R on English.
(import '../lib/thesis.libsonnet') + {
  encoder:: 'xlmr',
}
