import numpy as np
import pytest
from transformers import AutoTokenizer

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.data.subwords import Subwords, pretrained_vocabulary

REAL = ["google-bert/bert-base-cased", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"]


@pytest.mark.parametrize("name", REAL)
def test_real_tokenizers(name):
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    vocabulary = pretrained_vocabulary(name)
    words = ["The", "Chancellor", "zei", "één", "-LRB-", "onwaarschijnlijk"]
    awkward = ["\xad", "\u200b", "", " ", "</s>", "<mask>", "<pad>", "[SEP]", "\ud800"]
    plain, odd = Subwords(vocabulary, 128)([Document("a", [words]), Document("b", [awkward])])
    running_text = " " * ("/roberta" in name) + " ".join(words).replace("-LRB-", "(")
    assert [*vocabulary.before, *plain.ids, *vocabulary.after] == tokenizer.encode(running_text)
    assert len(odd.word_starts) == len(awkward) + 1 and np.diff(odd.word_starts).min() >= 1
    assert not set(odd.ids) & set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}


def test_segments_end_with_sentences_unless_one_is_too_long():
    document = Document("d", [["it"] * n for n in (3, 4, 3, 20, 1)])
    (pieces,) = Subwords(pretrained_vocabulary("fixtures/encoder"), 10)([document])
    assert pieces.segment_starts.tolist() == [0, 7, 10, 16, 23, 31]
