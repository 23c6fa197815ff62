// Table 11: the best setting, for as many epochs as the row it is compared with.
(import 'domain_rate_2e-4.jsonnet') + {
  trainer+: { num_epochs: 20 },
}
