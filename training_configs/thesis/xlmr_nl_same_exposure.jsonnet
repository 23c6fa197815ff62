// Dutch alone, with as many updates as the full mix spends on Dutch. At full size, that is xlmr_nl.
(import 'xlmr_nl.jsonnet') + {
  updates:: 'dutch_share',
}
