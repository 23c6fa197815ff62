// Table 7: the document-balanced mix, with singletons.
(import 'joint_document_balanced.jsonnet') + {
  dutch_singletons:: true,
}
