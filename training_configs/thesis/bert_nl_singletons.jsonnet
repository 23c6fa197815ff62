// Tables 2 and 4: BERT on Dutch with singletons.
(import 'bert_nl.jsonnet') + {
  dutch_singletons:: true,
}
