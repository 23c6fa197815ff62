"""Sentences through a Hugging Face translation model, with nothing cut off."""

import re
from collections.abc import Sequence
from typing import Any

lazy import torch
lazy from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from allennlp_mlcoref.corpora.document import Losses
from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.modules.precision import float_type

# These OPUS-MT models write several varieties, and are told which by a first token.
OPUS_PREFIXES = {
    "Helsinki-NLP/opus-mt-en-ar": ">>ara<< ",
    "Helsinki-NLP/opus-mt-en-zh": ">>cmn_Hans<< ",
}
# Translation models are trained on single sentences, and skip parts of much longer input.
MAX_PIECES = 120
# Input this short that still never ends is a loop, which a further split would not cure.
SHORTEST_SPLIT = 24


def halves(text: str) -> tuple[str, str]:
    """Split near the middle: after punctuation if there is some, else between words."""
    middle = len(text) // 2
    for pattern, reach in ((r"[,;:.!?]\s", middle // 2), (r"\s", middle - 1)):
        cuts = [m.end() for m in re.finditer(pattern, text) if abs(m.end() - middle) <= reach]
        if cuts:
            middle = min(cuts, key=lambda cut: abs(cut - len(text) // 2))
            break
    return text[:middle].strip(), text[middle:].strip()


class Translator:
    def __init__(
        self,
        source: str,
        target: str,
        *,
        model_name: str | None = None,
        prefix: str | None = None,
        codes: Sequence[str] | None = None,
        beams: int = 1,
    ) -> None:
        name = model_name or f"Helsinki-NLP/opus-mt-{source}-{target}"
        try:
            self.model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=False)
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"cannot load the translation model {name!r}; choose another with --model. "
                f"OPUS-MT also needs `pip install sentencepiece sacremoses`. {error}"
            ) from None
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model.to(device, float_type("auto", device)).eval()
        self.source, self.target = source, target
        self.prefix = self._known_prefix(name) if prefix is None else prefix
        self.options: dict[str, Any] = {"num_beams": beams, "do_sample": False}
        if codes or hasattr(self.tokenizer, "src_lang") and self.model.config.model_type != "fsmt":
            self._choose_languages(*codes or (source, target))
        self.positions = getattr(self.model.config, "max_position_embeddings", 512)
        self.identity = repr((name, self.prefix, source, target, sorted(self.options.items())))
        self.losses = Losses()

    def _known_prefix(self, name: str) -> str:
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        tasks = {task: own for task, own in tasks.items() if task.startswith("translation_")}
        if tasks and (task := f"translation_{self.source}_to_{self.target}") not in tasks:
            raise InputError(f"{name} knows only {', '.join(tasks)}; or give a --prefix")
        return tasks[task].get("prefix", "") if tasks else OPUS_PREFIXES.get(name, "")

    def _choose_languages(self, source: str, target: str) -> None:
        vocabulary = self.tokenizer.get_vocab()
        special = set(self.tokenizer.all_special_tokens)
        found = [token for token in (f"__{target}__", target) if token in special]
        if not found:
            raise InputError(
                f"the model has no language code {target!r}; give its own with --codes"
            )
        self.tokenizer.src_lang = source
        self.options["forced_bos_token_id"] = vocabulary[found[0]]

    def __call__(self, texts: list[str]) -> list[str]:
        """One translation each. What is too long to go in or come out whole is split first."""
        lengths = map(
            len, self.tokenizer([self.prefix + t for t in texts], verbose=False).input_ids
        )
        limit = min(MAX_PIECES, self.positions)
        fitting = [t for t, length in zip(texts, lengths) if length <= limit or len(t) < 2]
        whole = dict(zip(fitting, self._generate(fitting))) if fitting else {}
        translations = []
        for text in texts:
            translation = whole.get(text)
            if translation is None and (text not in whole or len(text) >= SHORTEST_SPLIT):
                self.losses["splits of text too long to translate at once"] += 1
                translation = " ".join(self(list(halves(text))))
            elif not translation:
                self.losses["texts copied, as the model gave nothing or never ended"] += 1
                translation = text
            translations.append(translation)
        return translations

    def _generate(self, texts: list[str]) -> list[str | None]:
        """None for a translation that had not ended at the length limit."""
        inputs = self.tokenizer([self.prefix + t for t in texts], padding=True, return_tensors="pt")
        limit = min(3 * inputs.input_ids.size(1) + 10, self.positions)
        # Marian would force an end token at the limit, which hides the cut.
        self.model.generation_config.forced_eos_token_id = None
        outputs = self.model.generate(
            **inputs.to(self.model.device), max_length=limit, **self.options
        )
        ended = (outputs[:, 1:] == self.tokenizer.eos_token_id).any(1).tolist()
        decoded = self.tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return [text.strip() if done else None for text, done in zip(decoded, ended)]
