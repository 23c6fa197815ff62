"""Converts an archive of allennlp-models' `coref` into one of `mlcoref` with the same scores."""

import json
import tempfile
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import archive_model, get_weights_path

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import replacing
from allennlp_mlcoref.models import weights
from allennlp_mlcoref.models.export import write_run
from allennlp_mlcoref.models.mlcoref import MultilingualResolver
from allennlp_mlcoref.models.weights import State
from allennlp_mlcoref.modules.pretrained import BLUEPRINT


def _type(block: Any) -> Any:
    return block.get("type") if isinstance(block, dict) else block


def _net(block: dict[str, Any]) -> dict[str, Any]:
    def listed(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value] * block["num_layers"]

    if set(map(_type, listed(block["activations"]))) != {"relu"}:
        raise InputError("only feed-forward nets with relu activations can be converted")
    return {
        "hidden_sizes": listed(block["hidden_dims"]),
        "dropout": listed(block.get("dropout", 0))[0],
    }


def convert_config(stock: dict[str, Any]) -> dict[str, Any]:
    """The `model` block that does what a stock one does."""
    embedders = list(stock.get("text_field_embedder", {}).get("token_embedders", {}).values())
    if (
        stock.get("type") != "coref"
        or list(map(_type, embedders)) != ["pretrained_transformer_mismatched"]
        or _type(stock["context_layer"]) != "pass_through"
        or not embedders[0].get("last_layer_only", True)
        or embedders[0].get("sub_token_mode", "avg") != "avg"
    ):
        raise InputError(
            "only `coref` models on one pretrained_transformer_mismatched embedder (last layer, "
            "averaged pieces) with a pass_through context layer can be converted"
        )
    embedder = embedders[0]
    return {
        "type": "mlcoref",
        "encoder": {
            "model_name": embedder["model_name"],
            "segment_length": embedder.get("max_length") or 512,
            "cut_at_sentences": False,
            "prefix_space": (embedder.get("tokenizer_kwargs") or {}).get("add_prefix_space", False),
            "unescape_brackets": False,
        },
        "mention_scorer": _net(stock["mention_feedforward"]) | {"width_prior": False},
        "pair_scorer": _net(stock["antecedent_feedforward"])
        | {
            "features": ["distance"],
            "coarse_to_fine": stock.get("coarse_to_fine", False),
            "distance_prior": False,
        },
        "pruning": {"spans_per_word": stock["spans_per_word"], "drop_crossing": False},
        "window": None,
        "precision": "fp32",
        "inference_order": stock.get("inference_order", 1),
        "lexical_dropout": stock.get("lexical_dropout", 0.2),
        **{key: stock[key] for key in ("feature_size", "max_span_width", "max_antecedents")},
    }


_RENAMED = {
    "_attentive_span_extractor._global_attention._module.": "mention_scorer.attention.",
    "_endpoint_span_extractor._span_width_embedding.": "mention_scorer.width.",
    "_mention_scorer._module.": "mention_scorer.head.output.",
    "_antecedent_scorer._module.": "linker.scorer.head.output.",
    "_distance_embedding.": "linker.scorer.features.distance.",
    "_coarse2fine_scorer.": "linker.scorer.bilinear.",
    "_span_updating_gated_sum.": "linker.gate.",
}
_NETS = {"_mention_feedforward": "mention_scorer", "_antecedent_feedforward": "linker.scorer"}


def convert_state(stock: State, feature_size: int) -> State:
    """Renames the tensors, and splits each net's first layer by what it reads."""
    state: State = {}
    for name, tensor in stock.items():
        net, _, layer = name.partition("._module._linear_layers.")
        if ".transformer_model." in name:
            inner = name.partition(".transformer_model.")[2]
            if not inner.startswith("pooler.") and not inner.endswith("position_ids"):
                state[f"encoder.transformer.model.{inner}"] = tensor
        elif net not in _NETS:
            old = next((prefix for prefix in _RENAMED if name.startswith(prefix)), "")
            state[_RENAMED.get(old, "") + name.removeprefix(old)] = tensor
        elif layer == "0.weight":
            size = (tensor.size(1) - feature_size) // 3
            if net == "_mention_feedforward":
                first, last, width, head = tensor.split([size, size, feature_size, size], 1)
                parts = {"words": torch.cat([first, last, head]), "width": width}
            else:
                names = "mention", "antecedent", "product", "features"
                parts = dict(zip(names, tensor.split([size, size, size, feature_size], 1)))
                word = (size - feature_size) // 3
                product = parts.pop("product").split([word, word, size - 2 * word], 1)
                parts |= {f"product.parts.{n}": part for n, part in enumerate(product)}
            state |= {f"{_NETS[net]}.from_{part}.weight": value for part, value in parts.items()}
        elif layer == "0.bias":
            part = "width" if net == "_mention_feedforward" else "mention"
            state[f"{_NETS[net]}.from_{part}.bias"] = tensor
        else:
            index, kind = layer.split(".")
            state[f"{_NETS[net]}.head.layers.{int(index) - 1}.{kind}"] = tensor
    return state


def convert_model(options: dict[str, Any], stock_state: State) -> MultilingualResolver:
    """`options` is what `convert_config` gave, with any changes."""
    model = Model.from_params(Params(options).duplicate(), vocab=Vocabulary())
    state = convert_state(stock_state, options["feature_size"])
    weights.load_state(model, state, may_lack=(BLUEPRINT,))
    return model


def convert_run(source: str, destination: Path) -> None:
    """Writes a folder that loads as an archive does."""
    with weights.opened(source) as folder:
        stock = json.loads(Path(folder, "config.json").read_text(encoding="utf-8"))
        options = convert_config(stock["model"])
        model = convert_model(options, weights.read_state(get_weights_path(folder)))
    config = {"dataset_reader": {"type": "mlcoref"}, "data_loader": {"type": "mlcoref"}}
    write_run(model, Params(config | {"model": options}), destination)


def convert_archive(source: str, destination: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, replacing(destination) as scratch:
        convert_run(source, Path(folder))
        archive_model(folder, archive_path=scratch)
