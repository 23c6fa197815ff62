"""The registered Model, its metrics, and the converter for stock archives."""

from allennlp_mlcoref.compat import require_allennlp

require_allennlp()
