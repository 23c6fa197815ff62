// The published tables: which config fills each row, on which data, and the published figure.
local row(config, language, singletons, published) = {
  config: 'thesis/' + config,
  language: language,
  split: 'dev',
  singletons: singletons && language == 'nl',
  published: published,
};
local scores(title, rows) = { kind: 'scores', title: title, seeds: [1], rows: rows };
local encoders(suffix, language, singletons, published) = [
  row(['bert', 'robbert', 'xlmr'][n] + suffix, language, singletons, published[n])
  for n in [0, 1, 2]
];
local both(config, singletons, english, dutch) = [
  row(config, 'en', singletons, english),
  row(config, 'nl', singletons, dutch),
];
local mix(config, documents, tokens) = {
  config: 'thesis/' + config,
  published: { en: { documents: documents, tokens: tokens }, nl: { documents: 409, tokens: 616585 } },
};
local paper(config, published, baseline='paper/english', control='paper/control') = {
  config: 'paper/' + config,
  language: 'en',
  split: 'test',
  singletons: false,
  published: published,
  baseline: baseline,
  control: control,
};
local gains(title, rows) = { kind: 'gains', title: title, seeds: [1, 2], rows: rows };

{
  claims: import 'claims.libsonnet',

  'thesis-table-1': scores('Table 1: English', encoders('_en', 'en', false, [72.91, 63.02, 72.90])),
  'thesis-table-2': scores('Table 2: Dutch, with singletons', encoders('_nl_singletons', 'nl', true, [39.67, 44.50, 49.63])),
  'thesis-table-3': scores('Table 3: Dutch, without singletons', encoders('_nl', 'nl', false, [50.02, 56.21, 62.20])),
  'thesis-table-4': scores(
    'Table 4: zero-shot transfer, with singletons',
    encoders('_nl_singletons', 'en', true, [22.53, 19.72, 50.02]) + encoders('_en', 'nl', true, [7.89, 5.44, 38.06])
  ),
  'thesis-table-5': scores(
    'Table 5: zero-shot transfer, without singletons',
    encoders('_nl', 'en', false, [18.48, 12.00, 51.81]) + encoders('_en', 'nl', false, [9.88, 6.78, 49.85])
  ),
  'thesis-table-6': {
    kind: 'counts',
    title: 'Table 6: the mixes',
    seeds: [1],
    rows: [mix('joint_full', 2802, 1380104), mix('joint_document_balanced', 409, 183910), mix('joint_token_balanced', 1610, 616404)],
  },
  'thesis-table-7': scores(
    'Table 7: joint training, with singletons',
    both('joint_full_singletons', true, 73.57, 49.93)
    + both('joint_token_balanced_singletons', true, 68.95, 49.41)
    + both('joint_document_balanced_singletons', true, 66.25, 49.47)
  ),
  'thesis-table-8': scores(
    'Table 8: joint training, without singletons',
    both('joint_full', false, 73.68, 63.82)
    + both('joint_token_balanced', false, 68.98, 61.63)
    + both('joint_document_balanced', false, 64.27, 62.56)
  ),
  'thesis-table-9': scores(
    'Table 9: one language or both, with singletons',
    [row('xlmr_en', 'en', true, 72.90), row('xlmr_nl_singletons', 'nl', true, 49.63)]
    + both('joint_full_singletons', true, 73.57, 49.93)
  ),
  'thesis-table-10': scores(
    'Table 10: one language or both, without singletons',
    [row('xlmr_en', 'en', false, 72.90), row('xlmr_nl', 'nl', false, 62.20)] + both('joint_full', false, 73.68, 63.82)
  ),
  'thesis-table-11': scores(
    'Table 11: with and without the domain head',
    both('joint_full', false, 73.68, 63.82)
    + both('joint_document_balanced', false, 64.27, 62.56)
    + both('domain_best', false, 64.36, 62.43)
  ),
  'thesis-warm-up': scores(
    'Section 6.4.2: Dutch alone, after English, and with English',
    [row('xlmr_nl', 'nl', false, 62.20), row('warm_up', 'nl', false, null), row('joint_full', 'nl', false, 63.82)]
  ),
  'thesis-figures': {
    kind: 'figures',
    title: 'Figures 8 to 16: the domain head',
    seeds: [1],
    rows: [
      { figure: pair[0], config: 'thesis/domain_' + pair[1] }
      for pair in [
        ['8a', 'pooled_unreversed'],
        ['8b', 'tokens_unreversed'],
        ['9', 'full_sum'],
        ['10', 'balanced_sum'],
        ['11, 12', 'balanced_mean'],
        ['section 7.3.3', 'full_scaled'],
        ['13', 'lambda_ramp'],
        ['14', 'alpha_ramp'],
        ['15', 'alpha_delayed'],
        ['16a, b', 'rate_1e-6'],
        ['16c, d', 'rate_1e-5'],
        ['16e, f', 'rate_2e-4'],
      ]
    ],
  },

  local languages = { ar: 74.58, ca: 74.81, zh: 74.53, nl: 75.16, fr: 74.37, de: 74.20, it: 74.65, ru: 74.50, es: 74.50 },
  'paper-table-1': gains(
    'Table 1: English with parallel text',
    [paper('english', 73.42, null, null), paper('control', null, control=null)]
    + [paper('english_' + language, languages[language]) for language in std.objectFields(languages)]
  ),
  'paper-copy': gains('Section 4.1: English with a copy of itself', [paper('english', 73.42, null, null), paper('english_en', null)]),
  'paper-spanbert': gains(
    'Section 4.2: separate encoders',
    [paper('spanbert', 77.26, null, null), paper('spanbert_de', 77.79, 'paper/spanbert', null)]
  ),
}
