// Tables 2 and 4: RobBERT on Dutch with singletons.
(import 'robbert_nl.jsonnet') + {
  dutch_singletons:: true,
}
