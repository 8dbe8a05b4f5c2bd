"""Mend what Kiwi gets wrong as a rule, with the dictionary and with the counts of other forms."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache

from gensim_hanja.hanja._lemma_readings import Readings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, last_sound
from tools.lemmas.labels import Labelled
from tools.lemmas.pieces import Piece, lemma_of, word_pieces
from tools.lemmas.ranking import Answer, Sentence
from tools.sources import Headword

_MISSPELT = {code: code + 1 for code in range(ord("갓"), ord("힣"), 28)}  # ㅅ for ㅆ.
_MISSPELT |= str.maketrans("찬됬", "찮됐")
_VERB = PARTS_OF_SPEECH.index("verb")
_HEADWORD_PARTS = {"명사": "noun", "동사": "verb", "형용사": "adjective"}
_WITH_AUXILIARY = re.compile(".{2,}[지주가오보내들]다")  # 맑아지다 is 맑다 by the rule for lemmas.
_WORD_OR_MARK = re.compile(r"([가-힣A-Za-z0-9]+)|[^\s가-힣A-Za-z0-9]+")


def respelt_pieces(
    word: Labelled, usual: Mapping[str, Labelled], listed: Container[str]
) -> list[Piece]:
    """Kiwi takes a misspelt stem, as in 재밋게, for a word of its own."""
    pieces, meant = word_pieces(*word), usual.get(word[0].translate(_MISSPELT), word)
    if meant[0] != word[0] and lemma_of(word[0], pieces)[0] not in listed:
        mended = word_pieces(word[0], meant[1])
        lemma, part = lemma_of(word[0], mended)
        if PARTS_OF_SPEECH[part] in ("verb", "adjective") and (lemma in listed or len(lemma) > 2):
            return mended
    return pieces


def restore_dropped_stems(answers: Mapping[str, Counter[Answer]]) -> set[str]:
    """Kiwi seldom sees 살다 in 사는 or 알다 in 아는. Give such verbs the share that is due to them.

    Returns the words whose labels cannot be trusted in any one sentence.
    """
    totals: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    for word, counts in answers.items():
        for (lemma, part), count in counts.items():
            if part == _VERB:
                totals[lemma] += count
                ending = word.removeprefix(lemma[:-1])
                endings[ending] += count * (ending != word and ending.startswith(tuple("는니네세")))
    doubted, everything = set(), totals.total()
    likely = endings.most_common(20)
    for lemma, total in totals.items():
        if last_sound(lemma[:-1]) != "ㄹ":
            continue
        for ending, count in likely:
            word = lemma[:-2] + chr(ord(lemma[-2]) - 8) + ending
            counts, due = answers.get(word), total * count / everything
            if counts and due >= 2 and counts[lemma, _VERB] < due / 2:
                seen = counts.total()
                share = min(due / seen, 0.75)
                for answer in counts:
                    counts[answer] *= 1 - share
                counts[lemma, _VERB] += share * seen
                if share > 0.2:
                    doubted.add(word)
    return doubted


def dictionary_examples(headwords: Iterable[Headword], readings: Readings) -> Iterator[Sentence]:
    """Each example is labelled at the one word that can be a form of its headword."""
    lemmas_of = cache(lambda word: readings.read(word).lemmas)
    for headword in headwords:
        part = _HEADWORD_PARTS.get(headword.part_of_speech)
        if not part or _WITH_AUXILIARY.fullmatch(headword.word):
            continue
        answer = headword.word, PARTS_OF_SPEECH.index(part)
        for examples in headword.examples:
            for text in examples[: 2 if part == "noun" else None]:
                words = _WORD_OR_MARK.findall(text)
                fits = [bool(word) and headword.word in lemmas_of(word) for word in words]
                if sum(fits) == 1:
                    yield [
                        (word, answer if fit else None) if word else None
                        for word, fit in zip(words, fits, strict=True)
                    ]
