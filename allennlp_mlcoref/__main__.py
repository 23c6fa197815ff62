"""`python -m allennlp_mlcoref train ...`: the `allennlp` command where .start files are ignored."""

from allennlp_mlcoref import compat

compat.exit_without_allennlp()

if __name__ == "__main__":
    from allennlp.__main__ import run

    run()
