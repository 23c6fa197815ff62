// Beyond the thesis: the document-balanced mix, with other English documents each epoch.
(import 'joint_document_balanced.jsonnet') + {
  data_loader+: { mix+: { redraw: true } },
}
