// Table 8: the document-balanced mix, without singletons.
(import '../lib/thesis.libsonnet') + {
  languages:: ['en', 'nl'],
  data_loader+: { mix: { type: 'balanced', by: 'documents' } },
}
