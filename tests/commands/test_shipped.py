"""The trained model that comes with the package. Its encoder is downloaded on first use."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import allennlp_mlcoref


@pytest.fixture(scope="module")
def resolve():
    return allennlp_mlcoref.load()


def chains(result):
    return [[mention.text for mention in entity.mentions] for entity in result.entities]


def offline(*arguments, cache, text):
    return subprocess.run(
        [sys.executable, "-m", "allennlp_mlcoref.cli", *map(str, arguments)],
        env=os.environ | {"HF_HOME": str(cache), "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "1"},
        input=text,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    "language, text, expected",
    [
        ("en", "Mira called her brother. He was out.", [["Mira", "her"], ["her brother", "He"]]),
        ("en", "Before he left, Omar locked the door.", [["he", "Omar"]]),
        ("en", "We bought a bike yesterday. It is red.", [["a bike", "It"]]),
        ("en", "The children played. They were hungry.", [["The children", "They"]]),
        ("nl", "Anna belde haar broer. Hij was weg.", [["Anna", "haar"], ["haar broer", "Hij"]]),
        ("nl", "We kochten gisteren een huis. Het is erg oud.", [["een huis", "Het"]]),
        ("nl", "De kinderen spelen buiten. Ze hebben honger.", [["De kinderen", "Ze"]]),
    ],
)  # fmt: skip
def test_plain_cases(resolve, language, text, expected):
    result = resolve(text)
    assert (result.language, chains(result)) == (language, expected)


def test_rewriting_with_the_default_min_score(resolve):
    assert resolve("Mira lost her keys.").resolved == "Mira lost Mira's keys."
    assert resolve("Anna belde haar broer.").resolved == "Anna belde Anna's broer."


def test_speakers_keep_two_first_persons_apart(resolve):
    request = {"document": "I am Tess. I am Olaf.", "speakers": ["A", "B"], "singletons": True}
    first, second = (
        next(e for e in resolve(request).entities if start in [m.start for m in e.mentions])
        for start in (0, 11)
    )
    assert first != second


def test_the_archive_is_small_package_data(mlcoref):
    path = Path(mlcoref("model-path").strip())
    assert path.is_relative_to(Path(allennlp_mlcoref.__file__).parent)
    assert path.stat().st_size <= 45e6


def test_offline_only_an_export_loads(resolve, mlcoref, tmp_path):
    text = "Mira called her brother. He was out."
    failed = offline("resolve", cache=tmp_path / "cache", text=text)
    assert failed.returncode == 1
    assert "downloaded on first use" in failed.stderr and "Traceback" not in failed.stderr
    mlcoref("export", model := tmp_path / "model")
    done = offline("resolve", "--model", model, "--format", "jsonl", cache=tmp_path, text=text)
    assert json.loads(done.stdout)["clusters"] == resolve(text).to_json()["clusters"]
