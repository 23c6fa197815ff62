import logging
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from allennlp.common import Params
from allennlp.data import DataLoader
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.corpora.cropping import crop, into_parts
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.data.readers import CorpusReader
from allennlp_mlcoref.data.subwords import Subwords, pretrained_vocabulary
from allennlp_mlcoref.data.windows import Window


def document(name, lengths, language="en"):
    """Every word is unique, so that a window shows where it came from."""
    sentences = [[f"{name}:{s}:{w}" for w in range(n)] for s, n in enumerate(lengths)]
    return Document(name, sentences, [], language=language)


class Given(CorpusReader):
    def __init__(self, corpora):
        super().__init__()
        self.corpora = corpora

    def read_files(self, path):
        return self.corpora[path]


CORPORA = {
    "en": [document(f"en{n}", [5] * (1 + n % 3)) for n in range(12)],  # 120 words
    "nl": [document(f"nl{n}", [5] * 3, "nl") for n in range(3)],  # 45 words
}


def loader(corpora=CORPORA, rank=0, ranks=1, **options):
    options = Params({"type": "mlcoref", "seed": 1} | options).duplicate()
    built = DataLoader.from_params(
        options, reader=Given(corpora), data_path={n: n for n in corpora}
    )
    built.rank, built.ranks = rank, ranks
    return built


def epoch(built):
    return [document for batch in built for document in batch["documents"]]


def english(documents):
    return sorted(int(d.name[2:]) for d in documents if d.language == "en")


@given(st.lists(st.integers(1, 30), min_size=1, max_size=30), st.integers(1, 60), st.integers())
def test_windows_cover_the_document_within_the_limit(lengths, limit, seed):
    (cuttable,) = Window(max_words=limit).prepare([source := document("d", lengths)])
    windows = [crop(source, *window) for window in cuttable.windows(Random(seed))]
    assert [word for window in windows for word in window.words] == source.words
    assert len(windows) == cuttable.window_count()
    assert all(0 < len(window.words) <= cuttable.most_words() <= limit for window in windows)
    if max(lengths) <= limit:
        assert [s for window in windows for s in window.sentences] == source.sentences


def test_windows_change_and_order_depends_on_seed_and_epoch_alone():
    options = {"corpora": {"en": [document("d", [7] * 60)]}, "window": {"max_words": 100}}
    built = loader(**options)
    epochs = [[tuple(window.words) for window in epoch(built)] for _ in range(4)]
    assert len({frozenset(windows) for windows in epochs}) == 4
    resumed = loader(**options)
    resumed.epoch = 3
    assert [tuple(window.words) for window in epoch(resumed)] == epochs[3]
    assert [tuple(window.words) for window in epoch(loader(**options, seed=2))] != epochs[0]


def test_the_papers_take_one_random_window_of_segments():
    source = Document("d", [["She", "saw", "it", "."]] * 30, [], language="en")
    window = {
        "max_segments": 3,
        "segment_length": 12,
        "tokenizer": "fixtures/encoder",
        "cover": False,
    }
    (cuttable,) = Window(**window).prepare([source])
    subwords = Subwords(pretrained_vocabulary("fixtures/encoder"), 12)
    windows = {window for seed in range(200) for window in cuttable.windows(Random(seed))}
    assert windows == {(start, start + 24) for start in range(0, 97, 8)}
    assert len(subwords([crop(source, 8, 32)])[0].segment_starts) == 4


def test_a_crop_keeps_the_mentions_inside_it():
    source = Document(
        "d", [["a", "b"], ["c", "d"]], [[(0, 0), (3, 3)], [(1, 2)]], speakers=list("xxyy")
    )
    assert crop(source, 2, 4) == Document("d", [["c", "d"]], [[(1, 1)]], speakers=["y", "y"])


def test_parts_count_as_documents():
    parts = into_parts(source := document("d", [10] * 31), 100)
    assert [(part.key, len(part.words)) for part in parts] == [
        ("d", 110),
        ("d_1", 100),
        ("d_2", 100),
    ]
    assert [word for part in parts for word in part.words] == source.words


@pytest.mark.parametrize(
    "mix, kept",
    [("full", 12), ({"type": "balanced"}, 3), ({"type": "balanced", "by": "tokens"}, 5)],
)
def test_the_thesis_mixes_keep_the_first_documents(mix, kept):
    built = loader(mix=mix)
    for _ in range(2):
        seen = epoch(built)
        assert english(seen) == list(range(kept)) and len(seen) == kept + 3


def test_redrawing_reaches_every_english_document():
    built = loader(mix={"type": "balanced", "redraw": True})
    subsets = [english(epoch(built)) for _ in range(4)]
    assert list(map(len, subsets)) == [3] * 4 and sorted(sum(subsets, [])) == list(range(12))


@pytest.mark.parametrize(
    "mix, dutch_share",
    [
        ({"type": "temperature", "temperature": 1}, 45 / 165),
        ({"type": "temperature", "temperature": 2}, 45**0.5 / (45**0.5 + 120**0.5)),
        ({"type": "weighted", "weights": {"en": 1, "nl": 3}}, 0.75),
        ({"type": "balanced", "by": "tokens", "redraw": True}, 0.5),
    ],
)
def test_shares_of_the_tokens(mix, dutch_share):
    built, tokens = loader(mix=mix, window={"max_words": 5}), Counter()
    for window in (window for _ in range(10) for window in epoch(built)):
        tokens[window.language] += len(window.words)
    assert tokens["nl"] / tokens.total() == pytest.approx(dutch_share, abs=0.02)


@pytest.mark.parametrize("mix", ["full", {"type": "balanced", "redraw": True}])
@pytest.mark.parametrize("batches", [{}, {"batch_size": 4}, {"max_batch_words": 24}])
@pytest.mark.parametrize("ranks", [1, 2, 7])
def test_len_is_exact_and_ranks_get_disjoint_shards(mix, batches, ranks):
    options = {"mix": mix, "window": {"max_words": 12}} | batches
    whole, shards = (
        loader(**options),
        [loader(rank=r, ranks=ranks, **options) for r in range(ranks)],
    )
    length = len(shards[0])
    for _ in range(3):
        epochs = [[batch["documents"] for batch in shard] for shard in shards]
        assert {len(own) for own in epochs} == {length}
        words = [[word for d in batch for word in d.words] for own in epochs for batch in own]
        assert sorted(sum(words, [])) == sorted(word for d in epoch(whole) for word in d.words)
        assert max(map(len, words)) <= batches.get("max_batch_words", 48)


@pytest.mark.parametrize("size", [4, 15, 20])
def test_epochs_of_a_fixed_size_go_on_where_the_last_one_stopped(size):
    whole, fixed = loader(), loader(batches_per_epoch=size)
    expected = [d.name for _ in range(4) for d in epoch(whole)]
    assert len(fixed) == size
    assert [d.name for _ in range(3) for d in epoch(fixed)] == expected[: 3 * size]


@pytest.mark.parametrize("count", [3, 12, 30])
@pytest.mark.parametrize("one_corpus", [False, True])
def test_unlabelled_windows_join_labelled_batches(count, one_corpus):
    raw = [replace(document(f"nl{n}", [5], "nl"), clusters=None) for n in range(count)]
    built = loader({"en": CORPORA["en"] + raw} if one_corpus else {"en": CORPORA["en"], "nl": raw})
    batches = [batch["documents"] for _ in range(3) for batch in built]
    assert len(batches) == 3 * len(built) == 36
    assert {tuple(d.language for d in batch) for batch in batches} <= {("en",), ("en", "nl")}
    added = [batch[1].name for batch in batches if len(batch) > 1]
    assert len(added) == 3 * min(count, 12) and set(added) == {d.name for d in raw}


def test_evaluation_sees_every_document_once_and_whole():
    built = loader(mix={"type": "balanced"}, window={"max_words": 5}, max_batch_words=20)
    built.for_evaluation()
    assert [d.words for d in epoch(built)] == [d.words for d in CORPORA["en"] + CORPORA["nl"]]
    assert len(built) == len(list(built))


def test_each_epoch_is_logged_per_language(caplog):
    with caplog.at_level(logging.INFO):
        epoch(loader(mix={"type": "balanced"}))
    assert "Epoch 0, en: 3 documents, 30 tokens" in caplog.text
    assert "Epoch 0, nl: 3 documents, 45 tokens" in caplog.text
