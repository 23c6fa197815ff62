import shutil
import subprocess
from dataclasses import replace

import pytest

from allennlp_mlcoref.corpora.sources import SOURCES


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A local repository in OpenBoek's place, which has moved on since the pinned commit."""
    repository = tmp_path / "upstream"
    (repository / "coref").mkdir(parents=True)

    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(command, cwd=repository, text=True).strip()

    git("init", "--quiet")
    for name in ("Hugo_DeEllendigen", "Other"):
        shutil.copy("fixtures/openboek/Geit.conll", repository / f"coref/{name}.conll")
    (repository / "unwanted.txt").touch()
    git("add", ".")
    git("commit", "-qm", "pinned")
    source = replace(SOURCES["openboek"], url=repository.as_uri(), commit=git("rev-parse", "HEAD"))
    (repository / "coref/Other.conll").write_text("later")
    git("commit", "-qam", "later")
    monkeypatch.setitem(SOURCES, "openboek", source)
    return source


def test_download(upstream, tmp_path, mlcoref):
    printed = mlcoref("download", "openboek", "--to", tmp_path / "data")
    assert "CC BY 4.0" in printed and "van Cranenburgh" in printed
    folder = tmp_path / "data/openboek"
    assert sorted(path.name for path in folder.iterdir()) == ["SOURCE.md", "coref", "splits"]
    assert "geit" in (folder / "coref/Other.conll").read_text()
    assert "Hugo_DeEllendigen" in (folder / "splits/train.txt").read_text()
    assert (folder / "splits/test.txt").read_text() == "Other\n"
    assert "left as it is" in mlcoref("download", "openboek", "--to", tmp_path / "data")


@pytest.mark.parametrize("change", [{"commit": "1" * 40}, {"files": {"gone/*": "."}}])
def test_a_failed_download_leaves_nothing(upstream, tmp_path, mlcoref, change):
    SOURCES["openboek"] = replace(upstream, **change)
    assert upstream.url in mlcoref("download", "openboek", "--to", tmp_path / "data", fails=True)
    assert not list((tmp_path / "data").iterdir())
