// Tang and Hardmeier (2023). Added to a baseline: go on from it with a translation into `target`.
{
  local config = self,
  local english = config.corpus('en', 'train', false),
  local translated = '%s/translations/%s.en-%s.jsonl' % [config.runs, english.scheme, config.target],

  target:: error 'set target',
  after:: 'paper/english',
  translations:: if config.target == 'en' then [] else [
    { path: english.path, language: config.target, output: translated },
  ],
  train_data_path: {
    en: english { type: 'mlcoref_parallel' } +
        if config.target == 'en' then { target: 'copy' } else { path: translated },
  },
  model+: { cross_lingual: { weight: 1, adapter_size: 500 } },
}
