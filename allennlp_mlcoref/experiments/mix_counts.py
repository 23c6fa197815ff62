"""Table 6 of the thesis: the documents and tokens of a config's mix."""

from typing import Any

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.text.tables import markdown

Counts = dict[str, dict[str, dict[str, int]]]


def mix_counts(config: dict[str, Any]) -> Counts:
    """Per split and language. The mix is applied to every split, as the thesis's table does."""
    from allennlp.common import Params
    from allennlp.data import DataLoader, DatasetReader

    from allennlp_mlcoref.data.windows import Window
    from allennlp_mlcoref.plugin import loader

    if config.get("data_loader", {}).get("type") != "mlcoref":
        raise InputError("the config's data_loader must be of type 'mlcoref'")
    counts: Counts = {}
    for split in ("train", "validation", "test"):
        if path := config.get(f"{split}_data_path"):
            reader = config["dataset_reader"]
            reader = reader if split == "train" else config.get("validation_dataset_reader", reader)
            options = config["data_loader"]
            if split != "train" and (options.get("mix") or {}).get("type") == "weighted":
                options = options | {"mix": None}  # its weights name the training corpora
            built: loader.CorefLoader = DataLoader.from_params(
                Params(options).duplicate(),
                reader=DatasetReader.from_params(Params(reader).duplicate()),
                data_path=path,
            )
            built.window = Window()  # the table counts whole documents
            counts[split] = {
                language: {"documents": documents, "tokens": tokens}
                for language, (documents, tokens) in built.counts(0).items()
            }
    return counts


def mix_table(counts: Counts) -> str:
    languages = sorted({language for split in counts.values() for language in split})
    units = ("documents", "tokens")
    header = [f"{language} {unit}" for unit in units for language in ("All", *languages)]
    rows = []
    for split, own in counts.items():
        rows.append(row := [split])
        for unit in units:
            values = [own.get(language, {}).get(unit, 0) for language in languages]
            row += [f"{sum(values):,}", *(f"{n:,} ({n / sum(values):.1%})" for n in values)]
    return markdown(["Split", *header], rows)
