// Tables 2 and 4: XLM-R on Dutch with singletons.
(import 'xlmr_nl.jsonnet') + {
  dutch_singletons:: true,
}
