"""Where the open corpora come from, and on what terms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    url: str
    commit: str
    files: dict[str, str]
    """Globs in the repository, each with its folder here. {n} is part n of a file's path."""
    licence: str
    credit: str
    documents: str | None = None
    """A glob with one file per document, for corpora that have split lists."""
    without: str | None = None
    """Files with this in their name are left out."""

    def describe(self, name: str) -> str:
        return (
            f"# {name}\n\n- Source: {self.url}, commit {self.commit}\n"
            f"- Licence: {self.licence}\n- Credit: {self.credit}\n"
        )


_MEANTIME = "Minard, Speranza, Urizar, Altuna, van Erp, Schoen and van Son (2016), MEANTIME, LREC"

SOURCES = {
    "litbank": Source(
        "https://github.com/dbamman/litbank",
        "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
        {"coref/conll/*.conll": "conll"},
        "CC BY 4.0",
        "Bamman, Lewke and Mansoor (2020), An Annotated Dataset of Coreference in English "
        "Literature, LREC. The split is fold 0 of github.com/dbamman/lrec2020-coref",
        documents="conll/*",
    ),
    "openboek": Source(
        "https://github.com/andreasvc/openboek",
        "23f79692e336e073792cdf870341643c71335f4c",
        {"coref/*.conll": "coref"},
        "CC BY 4.0",
        "van Cranenburgh and van Noord (2022), OpenBoek, CLIN Journal 12. Annotated by Frank van "
        "den Berg, Esther Ploeger, Menno Robben, Pauline Schomaker, Robin Snoek, Remi Thüss and "
        "Andreas van Cranenburgh. The split is this project's",
        documents="coref/*",
    ),
    "gum": Source(
        "https://github.com/amir-zeldes/gum",
        "72ce5ac14978a324c2fd18d49484e65292cbe316",
        {
            "dep/*.conllu": "dep",
            "coref/gum/conll/*.conll": "coref/gum/conll",
            "coref/ontogum/conll/*.conll": "coref/ontogum/conll",
            "coref/ontogum/conllu/*.conllu": "coref/ontogum/conllu",
            "LICENSE.txt": ".",
        },
        "CC BY-NC-SA 4.0 as a whole. Annotations are CC BY 4.0; the essay, fiction, letter, "
        "podcast and whow texts are non-commercial (see LICENSE.txt)",
        "Zeldes (2017), The GUM Corpus, LRE 51(3), https://gucorpling.org/gum/; for OntoGUM, Zhu, "
        "Pradhan and Zeldes (2021), ACL. Annotated at Georgetown University (see LICENSE.txt)",
        documents="dep/*",
        without="_reddit_",
    ),
    "clin26": Source(
        "https://github.com/cltl/clin26-eval",
        "26615aea98adec25555529ace64ae073bcf9a870",
        {"*/**/*.coref_ne": "{0}/coref_ne"},
        "none stated; an export of MEANTIME, which is CC BY 4.0",
        _MEANTIME,
        documents="*/coref_ne/*",
    ),
    "meantime": Source(
        "https://github.com/anastasia-zhukova/Diverse_CDCR_datasets",
        "9dfb46284593bdd35d1a5b5c758c9aa71cb43f1a",
        {"MEANTIME-prep/**/en/meantime.conll": "en", "MEANTIME-prep/**/nl/meantime.conll": "nl"},
        "CC BY 4.0, (c) 2015 Fondazione Bruno Kessler, VU University Amsterdam, Universidad del "
        "País Vasco",
        _MEANTIME,
    ),
    "parcorfull": Source(
        "https://github.com/chardmeier/parcor-full",
        "862262350bb9a0eef5b1e6bc00cd5dacef72fb0f",
        {
            "corpus/*/*/*.mmax": "{1}/{2}",
            "corpus/*/*/common_paths.xml": "{1}/{2}",
            "corpus/*/*/Basedata/*.xml": "{1}/{2}/{3}",
            "corpus/*/*/Markables/*.xml": "{1}/{2}/{3}",
            "corpus/*/*/Schemes/*": "{1}/{2}/{3}",
        },
        "CC BY-NC-ND 4.0, as its official release has it: no commercial use, no derivatives",
        "Lapshinova-Koltunski, Hardmeier and Krielke (2018), ParCorFull, LREC",
    ),
    "ntrex": Source(
        "https://github.com/MicrosoftTranslator/NTREX",
        "8561f6a622db9edad1217683e5c83daefd8bb2bf",
        {
            "**/newstest2019-src.eng.txt": ".",
            "**/newstest2019-ref.nld.txt": ".",
            "**/newstest2019-ref.deu.txt": ".",
            "**/DOCUMENT_IDS.tsv": ".",
        },
        "CC BY-SA 4.0",
        "Federmann, Kocmi and Xin (2022), NTREX-128, SUMEval; Barrault et al. (2019), WMT19",
    ),
    "gap": Source(
        "https://github.com/google-research-datasets/gap-coreference",
        "83135f26025cdd705c04f77e940d0c9201116b80",
        {"gap-*.tsv": ".", "LICENSE": "."},
        "Apache-2.0; the passages are from Wikipedia",
        "Webster, Recasens, Axelrod and Baldridge (2018), Mind the GAP, TACL",
    ),
    "winobias": Source(
        "https://github.com/uclanlp/corefBias",
        "0bce984dd081bbc10b0622f326727a024c607895",
        {"WinoBias/wino/data/**/*_conll": ".", "WinoBias/wino/data/*_occupations.txt": "."},
        "MIT",
        "Zhao, Wang, Yatskar, Ordonez and Chang (2018), Gender Bias in Coreference "
        "Resolution, NAACL",
    ),
    "conll-scorer-cases": Source(
        "https://github.com/conll/reference-coreference-scorers",
        "f49f3f8a0e1cdc5ceba7c2a33013897369df5543",
        {"test/DataFiles/*": "DataFiles", "test/TestCases.README": "."},
        "CC BY-SA 4.0",
        "Pradhan, Luo, Recasens, Hovy, Ng and Strube (2014), Scoring Coreference Partitions of "
        "Predicted Mentions, ACL",
    ),
}
