"""Trades a loaded model's ability to train for speed."""

from typing import Any

import torch

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules import precision
from allennlp_mlcoref.modules.fast_linear import speed_up
from allennlp_mlcoref.modules.int8 import quantise

# Shows the int8 layers which channels run large. It is fixed, so results depend on no other input.
_SAMPLE = """\
When Mira reached the old harbour in 1912 , her brother had already sold their boat .
" I told you so , " he said , but she did n't believe him .
The council and its lawyers claim that they own it now .
Anna kocht gisteren een fiets op de markt , en zij gaf hem aan haar vader .
Waarom heeft hij ons dat niet verteld ?"""


def prepare_for_prediction(model: Any) -> None:
    """Only a model fresh from an archive is changed: any other may still be in training."""
    if not model.from_archive_file:
        return
    model.from_archive_file = False
    model.eval()
    sample = Document("sample", [line.split() for line in _SAMPLE.splitlines()])
    with torch.no_grad():
        model.encoder.transformer.merge_lora()
    transformer = model.encoder.transformer.model
    dtype = precision.float_type(model.precision, model.device)
    if precision.takes_int8(model.precision, model.device, model.auto_int8):
        quantise(transformer, dtype, lambda: model.encoder([sample]))
    speed_up(model, dtype)
    embeddings = getattr(transformer, "embeddings", None)
    if dtype == torch.bfloat16 and embeddings is not None:
        embeddings.register_forward_hook(_in_bf16)


def _in_bf16(module: Any, inputs: Any, output: torch.Tensor) -> torch.Tensor:
    """Autocast would keep every layer's sums in fp32, and convert them for each product."""
    return output.to(torch.bfloat16)
