// Section 9.1 leaves this open: English labels, and Dutch text that feeds only the domain head.
(import 'domain_best.jsonnet') + {
  train_data_path+: { nl+: { labels: false } },
  // Dutch labels must not choose the checkpoint either.
  validation_data_path: { en: $.corpora('dev').en },
  // A Dutch window with every English one.
  data_loader+: { mix+: { redraw: true } },
}
