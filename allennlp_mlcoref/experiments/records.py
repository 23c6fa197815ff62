"""What a run leaves behind for the report: no weights and no corpus text."""

import json
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines, write_text
from allennlp_mlcoref.scoring.corpus import document_counts
lazy from allennlp_mlcoref.data.loader import read_corpora
lazy from allennlp_mlcoref.data.readers import CorpusReader

Record = dict[str, Any]
PACKAGES = ("allennlp_mlcoref", "allennlp", "torch", "transformers", "peft")


def provenance(folder: Path) -> Record:
    """The commit is that of `folder`, and None outside a checkout."""
    git = subprocess.run(
        "git describe --always --dirty --exclude='*'", shell=True, cwd=folder, capture_output=True
    )
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    return {"commit": git.stdout.decode().strip() or None, "versions": versions}


def counts_by_document(corpus: dict[str, Any], predictions: Path) -> dict[str, Any]:
    """The scorer's counts, from which any resampling of the documents can be scored."""
    [key] = read_corpora(CorpusReader(), corpus).values()
    counts = document_counts(key, read_corpus(predictions)).round(4)
    return {document.key: own.tolist() for document, own in zip(key, counts)}


def evaluation_name(language: str, split: str, singletons: bool, predicted: bool) -> str:
    return f"{language}_{split}{'_singletons' * singletons}{'_predicted' * predicted}"


def record_files(results: Path) -> list[Path]:
    return sorted(results.glob("*/*.seed*.json"))


def read_records(results: Path) -> dict[str, dict[int, Record]]:
    """By the name of the config, then by seed."""
    records: dict[str, dict[int, Record]] = {}
    for path in record_files(results):
        record = read_json(path)
        if not (isinstance(record, dict) and {"name", "seed", "config"} <= record.keys()):
            raise InputError.at(path, None, "this is not the record of a run")
        records.setdefault(record["name"], {})[record["seed"]] = record
    return records


def record_path(results: Path, name: str, seed: int) -> Path:
    return results / f"{name}.seed{seed}.json"


def read_json(path: Path) -> Any:
    try:
        return json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"this is not JSON: {error.msg}") from None


def write_record(path: Path, record: Record) -> None:
    """A line per field: indented, the counts would fill thousands."""
    lines = (f"{json.dumps(k)}: {json.dumps(v, separators=(',', ':'))}" for k, v in record.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")
