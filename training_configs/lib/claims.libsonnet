// The papers' claims as comparisons of two runs on dev data. `published` is the paper's difference.
local side(config, language, singletons=false, predicted=false) =
  { config: config, on: { language: language, split: 'dev', singletons: singletons, predicted: predicted } };
local versus(config, other, language, published=null) =
  side(config, language) + { against: side(other, language), published: published };
local both(config, other, english=null, dutch=null) =
  [versus(config, other, 'en', english), versus(config, other, 'nl', dutch)];
local once(rows) = [row { repeated: false } for row in rows];
local question(text, rows) = [{ question: text, repeated: true } + row for row in rows];

local english = 'thesis/xlmr_en', dutch = 'thesis/xlmr_nl', full = 'thesis/joint_full';
local balanced = 'thesis/joint_document_balanced', singletons = 'thesis/xlmr_nl_singletons';

{
  kind: 'claims',
  title: "The papers' claims",
  seeds: [1, 2],
  rows:
    question('Does joint training help Dutch?', [
      versus(full, dutch, 'nl'),
      versus(full, 'thesis/xlmr_nl_same_exposure', 'nl', 63.82 - 62.20),
      versus('thesis/warm_up', dutch, 'nl'),
      versus(full, english, 'en', 73.68 - 72.90),
    ])
    + question('How far does zero-shot transfer go?', [
      versus(english, dutch, 'nl', 49.85 - 62.20),
      versus(dutch, english, 'en', 51.81 - 72.90),
    ])
    + question(
      'Does the domain head help?',
      both('thesis/domain_best', balanced, 64.36 - 64.27, 62.43 - 62.56)
      + once(both('thesis/domain_balanced_sum', balanced))
    )
    + question('Does parallel text help English?', [
      versus('paper/english_de', 'paper/english', 'en', 74.20 - 73.42),
      versus('paper/control', 'paper/english', 'en'),
      versus('paper/english_de', 'paper/control', 'en'),
    ] + once([versus('paper/english_en', 'paper/control', 'en')]))
    + question(
      'Does redrawn balancing save the English score?',
      once(both('thesis/joint_redrawn', balanced))
      + once(both('thesis/joint_token_balanced', balanced, 68.98 - 64.27, 61.63 - 62.56))
      + both(full, balanced, 73.68 - 64.27, 63.82 - 62.56)
    )
    + question('What are predicted singletons worth on Dutch?', once([
      side(singletons, 'nl', true, true) + { against: side(singletons, 'nl', true), published: null },
      versus(singletons, dutch, 'nl'),
    ]))
    + question('Does unlabelled Dutch help zero-shot transfer?', both('thesis/domain_unlabelled_dutch', english)),

  pairs: {
    config: 'paper/english_en',
    published: { pairs: 18154, same_mention: 131, coreferent: 1257, same_surface: 758 },
  },
  figures: [balanced, 'thesis/domain_best', 'thesis/domain_balanced_sum'],
}
