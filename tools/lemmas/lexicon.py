"""Count pieces into the lemmatizer's lexicon: a bigram model over classes of pieces."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from gensim_hanja.hanja.lemma_stems import SHAPES
from gensim_hanja.hanja.lemma_tables import (
    PARTS_OF_SPEECH,
    LemmaTables,
    Mark,
    Role,
    last_sound,
    rewrite,
)
from gensim_hanja.hanja.lexicon import Entry, Lexicon, Limits, Roles, pack_entries
from tools.lemmas.pieces import KINDS, Piece, spellings_of, uninflected
from tools.lexicon.grammar import to_costs
from tools.sources import Headword

WEIGHTS = 1 << 21
_MOST_CLASSES = 256
_RARE = 1.0  # An unlisted noun that counts for no more teaches what unknown words look like.
_LISTED = 1.5  # What being in the dictionary counts for.
_STEM_SMOOTHING = 3  # In occurrences: how soon a stem's own use of each shape is trusted.
_HEADWORD_KINDS = {"명사": "noun", "부사": "adverb", "동사": "verb", "형용사": "adjective"}
_NOUNS = ("noun", "name")
_FULL_WORDS = ("noun", "name", "pronoun", "adverb", "verb", "adjective", "dependent", "determiner")
_FULL_WORDS += ("fused-dependent", "fused-pronoun", "light-verb", "light-adjective")

type Words = Mapping[tuple[Piece, ...], float]


def build_tables(words: Words, headwords: Iterable[Headword]) -> LemmaTables:
    """Tables whose weights are all zero."""
    seen: Counter[Piece] = Counter()
    for pieces, count in words.items():
        for piece in pieces:
            seen[piece] += count
    listed = set(_listed(headwords, seen))
    nouns: Counter[str] = Counter()
    for piece, count in [*seen.items(), *((piece, _LISTED) for piece in listed)]:
        nouns[piece.spelling] += count * (piece.kind in _NOUNS)

    @cache
    def units(piece: Piece) -> tuple[Piece, ...]:
        is_rare = piece.kind in _NOUNS and nouns[piece.spelling] <= _RARE
        return _syllables(piece) if is_rare else (piece,)

    counts: Counter[Piece] = Counter(dict.fromkeys(listed, _LISTED))
    for piece, count in seen.items():
        for unit in units(piece):
            counts[unit] += count
    _spread_stems(counts)
    _spread_syllables(counts)

    names = _class_names(counts)
    numbers = {name: number for number, name in enumerate(names)}
    class_of = cache(lambda p: numbers.get(_own_name(p)) or numbers[_shared_name(p)])
    pairs: Counter[tuple[int, int]] = Counter()
    for pieces, count in words.items():
        classes = [class_of(unit) for piece in pieces for unit in units(piece)]
        for pair in pairwise([0, *classes, 0]):
            pairs[pair] += count
    return _tables(_rows(counts, class_of), names, _transitions(pairs, names))


def _listed(headwords: Iterable[Headword], seen: Mapping[Piece, float]) -> Iterator[Piece]:
    """The dictionary's words, but for the predicates that are a noun and a light verb."""
    irregular = {piece.lemma[-2] for piece in seen if piece.irregular}
    stems = {piece.lemma for piece in seen if KINDS[piece.kind][0] == Role.CLOSING}
    for word, kind in {(h.word, _HEADWORD_KINDS.get(h.part_of_speech)) for h in headwords}:
        if not kind or len(word) < 2 or not "가" <= min(word) <= max(word) <= "힣":
            continue
        if kind in ("noun", "adverb"):
            if word[-1] != "들":
                yield uninflected(word, kind)
        elif word[-1] == "다" and word not in stems and len(word) > 2:
            if word.endswith(("하다", "되다")) and len(word) > 3:
                yield uninflected(word[:-2], "root")
            else:
                stem, is_irregular = word[:-1], word[-2] in irregular
                yield Piece(stem, kind, spellings_of(stem, is_irregular)[stem], word, is_irregular)


def _syllables(piece: Piece) -> tuple[Piece, ...]:
    word = piece.spelling
    kind = "person" if piece.kind == "name" and len(word) == 3 else "unknown"
    shapes = ["start", *["middle"] * (len(word) - 2), last_sound(word)]
    return tuple(Piece(c, kind, shape, c) for c, shape in zip(word, shapes, strict=True))


def _spread_stems(counts: Counter[Piece]) -> None:
    """Give each stem the spellings that were not seen."""
    stems: Counter[tuple[str, str, bool]] = Counter()
    for piece, count in counts.items():
        if (
            piece.shape in SHAPES
            and KINDS[piece.kind][0] == Role.CLOSING
            and "fused" not in piece.kind
        ):
            stems[piece.lemma, piece.kind, piece.irregular] += count
    for (lemma, kind, irregular), total in stems.items():
        spellings = spellings_of(lemma[:-1], irregular)
        for spelling, shape in spellings.items():
            is_typo = spelling != lemma[:-1] and (ord(spelling[-1]) - ord("가")) % 28 == 19
            share = min(total, _STEM_SMOOTHING) / len(spellings) + total * 1e-4
            counts[Piece(spelling, kind, shape, lemma, irregular)] += share * (
                0.05 if is_typo else 1
            )


def _spread_syllables(counts: Counter[Piece]) -> None:
    """Let any syllable that text uses stand anywhere in an unknown word."""
    for c in {c for piece in counts for c in piece.spelling if c >= "가"}:
        for shape in ("start", "middle", last_sound(c)):
            counts[Piece(c, "unknown", shape, c)] += 0.3


def _shared_name(piece: Piece) -> str:
    return f"{piece.kind} {piece.shape}".strip()


def _own_name(piece: Piece) -> str:
    return f"{piece.kind} {piece.shape} {piece.spelling}"


def _class_names(counts: Mapping[Piece, float]) -> list[str]:
    """The commonest particles and endings are classes of their own."""
    shared = {_shared_name(piece) for piece in counts} | {"unknown any"}
    shared |= {f"{kind} {shape}" for kind in ("verb", "adjective") for shape in SHAPES}
    tails = Counter({_own_name(p): count for p, count in counts.items() if p.kind == "tail"})
    own = [name for name, _ in tails.most_common(_MOST_CLASSES - 1 - len(shared))]
    return ["tail boundary", *sorted([*shared, *own])]


def _rows(counts: Mapping[Piece, float], class_of) -> list[tuple[str, int, int, str]]:
    """Spelling, class, cost and lemma, in the lexicon's order."""
    merged: Counter[tuple[str, int, str]] = Counter()
    totals: dict[int, float] = defaultdict(float)
    for piece, count in counts.items():
        merged[piece.spelling, class_of(piece), piece.lemma] += count
        totals[class_of(piece)] += count
    costs = to_costs(np.array([count / totals[key[1]] for key, count in merged.items()]))
    rows = zip(merged, costs.tolist(), strict=True)
    return sorted((spelling, number, cost, lemma) for (spelling, number, lemma), cost in rows)


def _transitions(pairs: Mapping[tuple[int, int], float], names: list[str]) -> np.ndarray:
    counts = np.zeros((len(names), len(names)))
    for pair, count in pairs.items():
        counts[pair] = count
    # A character that the lexicon lacks behaves like any noun, or like the middle of one.
    like = [n for n, name in enumerate(names) if name.split()[0] in ("noun", "unknown")]
    stranger = names.index("unknown any")
    counts[stranger] = counts[like].sum(axis=0)
    counts[:, stranger] = (
        counts[:, names.index("unknown middle")] + counts[:, names.index("unknown start")]
    )
    smoothed = counts + 2 * (counts.sum(axis=0) + 1) / counts.sum()
    return np.stack([to_costs(smoothed / smoothed.sum(axis=1, keepdims=True))] * 2)


def _divides(before: str, after: str) -> bool:
    """Whether a space is missing between pieces of two classes."""
    first, second = before.split()[0], after.split()[0]
    is_full_predicate = second in ("verb", "adjective")
    if KINDS[first][0] in (Role.TAIL, Role.CLOSING):
        return second in (*_FULL_WORDS, "short-noun", "root", "digit", "numeral")
    if first == "adverb":
        return is_full_predicate or (before == "adverb" and second in (*_NOUNS, "adverb", "root"))
    if first == "determiner":
        return second in _NOUNS
    return first in (*_NOUNS, "pronoun") and (is_full_predicate or after == "adverb")


def _tables(rows: list[tuple[str, int, int, str]], names: list[str], transitions) -> LemmaTables:
    rewrites = {(0, ""): 0}
    changes = [rewrites.setdefault(rewrite(row[0], row[3]), len(rewrites)) for row in rows]
    twins = [False, *(a[:2] == b[:2] for a, b in pairwise(rows))]
    entries = [Entry(spelling, spelling, number, cost) for spelling, number, cost, _ in rows]
    stranger = names.index("unknown any")
    arrays = pack_entries(entries, np.zeros((0, 2), np.uint32)) | {
        "transitions": transitions,
        "forms": np.zeros((0, 3), np.uint32),
        "roles": np.array(Roles(0, 0, 0, stranger, stranger, stranger, stranger), np.uint8),
        "limits": np.array(Limits(unknown=80, conversion=0, beam=0, user_word=0), np.uint8),
    }
    kinds = [KINDS[name.split()[0]] for name in names]
    return LemmaTables(
        lexicon=Lexicon.from_arrays(arrays),
        changes=np.array(changes, np.uint32),
        marks=np.array(twins, np.uint8) * np.uint8(Mark.TWIN),
        rewrites=list(rewrites),
        class_names=names,
        roles=np.array([role for role, _ in kinds], np.uint8),
        parts=np.array([PARTS_OF_SPEECH.index(part) for _, part in kinds], np.uint8),
        divides=np.array([[_divides(a, b) for b in names] for a in names], np.uint8),
        weights=np.zeros(WEIGHTS, np.int8),
    )
