// Beyond the thesis: its best setting, with an alpha 100 times as large.
(import 'domain_best.jsonnet') + {
  model+: { domain_head+: { weight: 10 } },
}
