from dataclasses import replace

import pytest
import torch
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model, load_archive
from helpers import allennlp, config, documents, links_of, train

import allennlp_mlcoref
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.stock import convert_config, convert_model
from allennlp_mlcoref.modules import feedforward, linker


def stock_output(model, reader, document):
    """Stock's results, with the final scores that it does not return."""
    instance = reader.text_to_instance(document.sentences, document.clusters)
    Batch([instance]).index_instances(model.vocab)
    scores, original = [], model._compute_coreference_scores
    model._compute_coreference_scores = lambda *a: scores.append(original(*a)) or scores[-1]
    output = model.make_output_human_readable(model(**Batch([instance]).as_tensor_dict()))
    del model._compute_coreference_scores
    return output, scores[-1][0]


def by_antecedent(antecedents, scores):
    return {
        (mention, antecedent): score
        for mention, rows in enumerate(zip(antecedents.tolist(), scores[:, 1:].tolist()))
        for antecedent, score in zip(*rows)
        if score > -1e30
    }


@pytest.mark.parametrize("order, coarse", [(1, True), (2, True), (3, True), (1, False), (2, False)])
@pytest.mark.parametrize("tiny_blocks", [False, True])
def test_scores_clusters_loss_and_gradients_equal_stock(order, coarse, tiny_blocks, monkeypatch):
    if tiny_blocks:
        monkeypatch.setattr(linker, "BLOCK", 7)
        monkeypatch.setitem(feedforward._BLOCK, "cpu", 1500)
    params = config("stock", {"model.inference_order": order, "model.coarse_to_fine": coarse})
    options = convert_config(params["model"].as_dict(quiet=True))
    reader = DatasetReader.from_params(params["dataset_reader"])
    torch.manual_seed(order)
    stock = Model.from_params(params["model"], vocab=Vocabulary()).eval()
    stock._antecedent_scorer._module.bias.data += 0.5
    ours = convert_model(options, stock.state_dict()).eval()
    linked = 0
    for document in documents():
        document = replace(document.without_singletons(), singletons=False)
        expected, scores = stock_output(stock, reader, document)
        mentions, links = links_of(ours, [document])
        assert mentions.spans.tolist() == expected["top_spans"][0].tolist()
        assert by_antecedent(links.antecedents, links.scores) == pytest.approx(
            by_antecedent(expected["antecedent_indices"][0], scores), abs=1e-4
        )
        output = ours([document])
        assert output["clusters"][0] == sorted(expected["clusters"][0])
        assert output["loss"].item() == pytest.approx(expected["loss"].item(), rel=1e-4, abs=1e-4)
        linked += len(output["clusters"][0])
        (output["loss"] + expected["loss"]).backward()
    assert linked > 5
    theirs = stock._text_field_embedder.token_embedder_tokens._matched_embedder.transformer_model
    gradients = [
        m.embeddings.word_embeddings.weight.grad for m in (ours.encoder.transformer.model, theirs)
    ]
    assert (gradients[0] - gradients[1]).norm() < 1e-3 * gradients[1].norm()


def test_a_stock_archive_trains_recovers_evaluates_and_converts(tmp_path, mlcoref):
    train("stock", run := tmp_path / "run")
    train("stock", run, recover=True)
    allennlp("evaluate", run / "model.tar.gz", "fixtures/ontonotes/nw/mill.gold_conll")
    mlcoref("from-stock", run / "model.tar.gz", tmp_path / "ours.tar.gz")
    stock, predictor = load_archive(run), allennlp_mlcoref.load(tmp_path / "ours.tar.gz")
    found = 0
    for document in documents():
        bare = Document("d", document.sentences)
        expected, _ = stock_output(stock.model.eval(), stock.dataset_reader, bare)
        clusters = predictor.predict_json({"sentences": document.sentences})["clusters"]
        assert [list(map(tuple, c)) for c in clusters] == sorted(expected["clusters"][0])
        found += len(clusters)
    assert found


def test_what_cannot_be_converted_is_refused():
    model = config("stock", {"model.context_layer.type": "lstm"})["model"].as_dict(quiet=True)
    with pytest.raises(InputError, match="pass_through"):
        convert_config(model)
