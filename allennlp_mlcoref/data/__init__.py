"""From corpus files to batches: readers, subwords, windows, mixing and the loader."""

from allennlp_mlcoref.compat import require_allennlp

require_allennlp()
