"""Multilingual coreference resolution as an AllenNLP plugin.

Every Python process imports this file through the .start hook, so it imports nothing.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from allennlp_mlcoref.predictors.predictor import CorefPredictor


def load(
    archive: "str | PathLike[str] | None" = None,
    *,
    cuda_device: int = -1,
    precision: str | None = None,
) -> "CorefPredictor":
    """The predictor of the shipped English and Dutch model, or of an archive or run folder."""
    from allennlp_mlcoref.plugin import CorefPredictor
    from allennlp_mlcoref.shipped import model_path

    overrides = {"model.precision": precision} if precision else ""
    return CorefPredictor.from_path(
        model_path(archive), cuda_device=cuda_device, overrides=overrides, import_plugins=False
    )
