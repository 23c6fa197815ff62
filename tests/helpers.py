import json
import logging
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

from allennlp_mlcoref import plugin  # noqa: F401
from allennlp_mlcoref.corpora.raw_text import from_text, word_span
from allennlp_mlcoref.data.fields import instance_of
from allennlp_mlcoref.data.readers import CorpusReader

ROOT = Path(__file__).parent.parent


def config(name, overrides=None):
    return Params.from_file(ROOT / f"fixtures/configs/{name}.jsonnet", overrides or "")


@contextmanager
def logging_restored():
    """`allennlp train` takes over the root logger and the exception hook."""
    root = logging.getLogger()
    handlers, level, hook = root.handlers[:], root.level, sys.excepthook
    try:
        yield
    finally:
        for handler in set(root.handlers) - set(handlers):
            handler.close()
        root.handlers[:], sys.excepthook = handlers, hook
        root.setLevel(level)


def trained_model(name, folder, overrides=None, **options):
    with logging_restored():
        return train_model(config(name, overrides), folder, **options)


def train(name, folder, overrides=None, **options):
    trained_model(name, folder, overrides, **options)
    return json.loads((folder / "metrics.json").read_text())


def documents(*corpora, **options):
    corpora = corpora or ("ontonotes", "litbank", "openboek")
    return [d for name in corpora for d in CorpusReader(**options).documents(f"fixtures/{name}")]


def build(overrides=None, name="monolingual", data=None):
    """An untrained model that keeps mentions and links some of them."""
    torch.manual_seed(0)
    overrides = {"model.pruning": {"spans_per_word": 0.4}, "model.mention_loss": 0} | (
        overrides or {}
    )
    vocab = Vocabulary.from_instances(map(instance_of, data or documents()))
    return Model.from_params(config(name, overrides)["model"], vocab=vocab).eval()


def links_of(model, batch):
    found = model.find_mentions(batch, model.encoder(batch))
    return found.mentions, model.linker(found.mentions)


def run(*command, env=None, check=True, **options):
    """A program of this environment, as a user would start it."""
    program = Path(sys.executable).with_name(command[0])
    done = subprocess.run(
        [program, *map(str, command[1:])],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def allennlp(*arguments, **options):
    return run("allennlp", *arguments, "--include-package", "allennlp_mlcoref", **options)


def marked(markup, language="en"):
    """The document and clusters of a text such as "[1 Mira] lost [2 [1 her] keys]."."""
    text, opened, ranges = "", [], {}
    for part in re.split(r"(\[\d+ |\])", markup):
        if re.fullmatch(r"\[\d+ ", part):
            opened.append((ranges.setdefault(part, []), len(text)))
        elif part == "]":
            entity, start = opened.pop()
            entity.append((start, len(text)))
        else:
            text += part
    document = from_text("marked", text, language)
    spans = [sorted(word_span(document.offsets, *pair) for pair in e) for e in ranges.values()]
    return document, spans


def texts(document):
    return [[" ".join(document.words[a : b + 1]) for a, b in c] for c in document.clusters]
