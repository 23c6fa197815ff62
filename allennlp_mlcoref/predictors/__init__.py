"""From requests to results."""

from allennlp_mlcoref.compat import require_allennlp

require_allennlp()
