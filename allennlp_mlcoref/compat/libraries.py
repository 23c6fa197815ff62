"""Patches that make AllenNLP 2.10.1 and its stock `coref` model run on current libraries."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

from allennlp_mlcoref import compat
from allennlp_mlcoref.compat.imports import Extended
from allennlp_mlcoref.errors import InputError


def _plugins(module: Any) -> None:
    # The rest of allennlp_models needs libraries that we do not install, and downloads at import.
    module.DEFAULT_PLUGINS = ("allennlp_models.coref", *module.DEFAULT_PLUGINS[1:])


def _commands(module: Any) -> None:
    # A missing install step or a broken input file deserves a message, not a traceback.
    stock = module.main

    @functools.wraps(stock)
    def main(prog: str | None = None) -> None:
        compat.exit_without_allennlp()
        try:
            stock(prog)
        except (InputError, FileNotFoundError) as error:
            sys.exit(f"error: {error}")

    module.main = main


def _with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    bare = tokenizer.encode("a", add_special_tokens=False)
    framed = tokenizer.encode("a")
    start = framed.index(bare[0])
    return framed[:start] + ids + framed[start + len(bare) :]


def _cached_transformers(module: Any) -> None:
    stock = module.get_tokenizer

    @functools.wraps(stock)
    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        # transformers 5 refuses this argument; AllenNLP passes it to each call anyway.
        kwargs.pop("add_special_tokens", None)
        tokenizer = stock(model_name, **kwargs)
        # transformers 5 dropped both methods. They go on AllenNLP's instance, not on the class.
        tokenizer.encode_plus = tokenizer.__call__
        tokenizer.build_inputs_with_special_tokens = functools.partial(
            _with_special_tokens, tokenizer
        )
        return tokenizer

    module.get_tokenizer = get_tokenizer


def _embedder(module: Any) -> None:
    # Its presence makes Model._load forgive every missing tensor, of any module.
    module.PretrainedTransformerEmbedder.authorized_missing_keys = None


def _stock_coref(module: Any) -> None:
    # numpy scalars end up in checkpoints, which torch.load now refuses on --recover.
    stock = module.CoreferenceResolver.get_metrics

    def get_metrics(self: Any, reset: bool = False) -> dict[str, float]:
        return {name: float(value) for name, value in stock(self, reset).items()}

    module.CoreferenceResolver.get_metrics = get_metrics


def _trainer(module: Any) -> None:
    # torch.cuda.amp.autocast is deprecated, and warns on every run.
    autocast = module.torch.autocast
    module.amp = Extended(module.amp, autocast=lambda on: autocast("cuda", enabled=on))


def _predict(module: Any) -> None:
    # Stock's loop empties the output before it reads, and knows no line numbers, UTF-8 or batches.
    stock = module._PredictManager

    def manager(predictor: Any, *args: Any, **kwargs: Any) -> Any:
        return getattr(predictor, "file_job", stock)(predictor, *args, **kwargs)

    module._PredictManager = manager


def _file_utils(module: Any) -> None:
    # cached_path imports the clients of three cloud stores, which a local file does not need.
    stock = module.cached_path

    @functools.wraps(stock)
    def cached_path(path: Any, *args: Any, **kwargs: Any) -> str:
        local = not args and not kwargs and os.path.exists(path)
        return str(path) if local else stock(path, *args, **kwargs)

    module.cached_path = cached_path


PATCHES: dict[str, Callable[[Any], None]] = {
    "allennlp.commands": _commands,
    "allennlp.commands.predict": _predict,
    "allennlp.common.cached_transformers": _cached_transformers,
    "allennlp.common.file_utils": _file_utils,
    "allennlp.common.plugins": _plugins,
    "allennlp.modules.token_embedders.pretrained_transformer_embedder": _embedder,
    "allennlp.training.gradient_descent_trainer": _trainer,
    "allennlp_models.coref.models.coref": _stock_coref,
}
