// The same, with an alpha 100 times as large.
(import 'domain_unlabelled_dutch.jsonnet') + {
  model+: { domain_head+: { weight: 10 } },
}
