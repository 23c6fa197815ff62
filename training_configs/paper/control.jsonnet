// The baseline for as many extra epochs as the parallel runs get, without parallel text.
(import 'english.jsonnet') + {
  after:: 'paper/english',
}
