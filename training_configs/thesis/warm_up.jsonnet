// Section 6.4.2: Dutch, from the English model.
(import 'xlmr_nl.jsonnet') + {
  after:: 'thesis/xlmr_en',
}
