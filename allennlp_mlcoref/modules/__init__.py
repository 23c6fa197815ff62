"""The parts of the network."""

from allennlp_mlcoref.compat import require_allennlp

require_allennlp()
