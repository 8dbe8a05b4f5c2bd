"""A transformer's vectors of some training texts, for the encoder to imitate."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched, chain
from pathlib import Path

import numpy as np

from gensim_hanja._core.rows import Floats, unit_rows
from tools.encoder.material import Material

MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_MOST_TOKENS = 48
_TEXTS_A_FILE = 5000
_EVENING = 0.25


def texts_to_teach(material: Material) -> dict[str, list[str]]:
    """Short texts of each register, since the teacher's time goes by the token."""

    def some(texts: Iterable[str], count: int, shortest: int, longest: int) -> list[str]:
        fit = [text for text in dict.fromkeys(texts) if shortest <= len(text) <= longest]
        return random.Random(0).sample(fit, min(count, len(fit)))

    def uses(*levels: str) -> Iterable[str]:
        senses = (sense for e in material.entries if e.level in levels for sense in e.examples)
        return chain.from_iterable(sense[-3:] for sense in senses)

    reviews = list(chain.from_iterable(material.films))
    everyday = chain(uses("초급", "중급", "고급", "없음", ""), material.spoken, reviews[::4])
    forms = Counter(word.strip(".,?!") for text in everyday for word in text.split())
    headwords = (entry.word for entry in material.entries if entry.level in ("초급", "중급"))
    words = chain(headwords, (word for word, _ in forms.most_common(16_000)))
    return {
        "korsts": some(
            (t for row in material.similarity["korsts"] for t in row[:2]), 10**5, 1, 200
        ),
        "words": some(words, 25_000, 1, 8),
        "common uses": some(uses("초급", "중급"), 25_000, 8, 34),
        "reviews": some(reviews, 15_000, 8, 32),
        "spoken": some(material.spoken, 10_000, 7, 26),
        "other uses": some(uses("고급", "없음", ""), 15_000, 6, 24),
        "entailments": some(chain.from_iterable(material.entailments), 10_000, 6, 36),
    }


def targets(teacher: "Teacher", material: Material, size: int) -> tuple[list[str], Floats]:
    """The texts, and the teacher's vectors on their `size` main axes, which are evened out."""
    groups = texts_to_teach(material)
    vectors = {name: teacher.encode(texts) for name, texts in groups.items()}
    # A lone word must point where it would in a sentence.
    sentences = np.concatenate([rows for name, rows in vectors.items() if name != "words"])
    vectors["words"] += sentences.mean(axis=0) - vectors["words"].mean(axis=0)
    rows = unit_rows(np.concatenate(list(vectors.values())))
    rows -= rows.mean(axis=0)
    variances, axes = np.linalg.eigh(rows.T @ rows)
    reduced = rows @ axes[:, -size:] * variances[-size:] ** -_EVENING
    return list(chain.from_iterable(groups.values())), unit_rows(reduced)


class Teacher:
    """Runs the model at eight bits, and keeps its answers in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._model = None
        folder.mkdir(parents=True, exist_ok=True)

    def encode(self, texts: Sequence[str]) -> Floats:
        parts = []
        for part in batched(texts, _TEXTS_A_FILE, strict=False):
            path = self._folder / f"{hashlib.sha256('\n'.join(part).encode()).hexdigest()[:16]}.npy"
            if not path.exists():
                np.save(path, self._run(part).astype(np.float16))
            parts.append(np.load(path).astype(np.float32))
        return np.concatenate(parts)

    def _run(self, texts: Sequence[str]) -> Floats:
        import ctranslate2
        from transformers import AutoTokenizer

        if self._model is None:
            converted = self._folder / "model"
            if not converted.exists():
                converter = ctranslate2.converters.TransformersConverter(MODEL)
                converter.convert(str(converted), quantization="int8")
            self._model = ctranslate2.Encoder(str(converted), compute_type="int8")
            self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        ids = self._tokenizer(list(texts), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
        vectors = np.empty((len(texts), 768), np.float32)
        for length in set(map(len, ids)):  # Texts of one length need no padding.
            alike = [at for at, tokens in enumerate(ids) if len(tokens) == length]
            for batch in batched(alike, 512 // length, strict=False):
                states = self._model.forward_batch([ids[at] for at in batch]).last_hidden_state
                vectors[list(batch)] = np.asarray(states).mean(axis=1)
        return unit_rows(vectors)
