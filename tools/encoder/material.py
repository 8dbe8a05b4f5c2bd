"""What the encoder learns from, and the development sets that are kept apart from it."""

import json
import random
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from gensim_hanja.text.reading import read_lines
from tools.sources import Document, Headword, Sources
from tools.sources.held_out import SENTENCE_END, read_rows

Scored = list[tuple[str, str, float]]

_PASSAGE_LENGTH = 400
_PASSAGES_AN_ARTICLE = 8
_ASKING = (
    *("것은 무엇인가?", "사람은 누구인가?", "곳은 어디인가요?", "때는 언제야?", "이유는?"),
    *("어떻게 되나요?", "몇 년인가?", "이름은?", "좀 알려 주세요", "궁금합니다"),
)
# Words that leave no doubt of a review's opinion. They are its label, and are cut from its text.
_VERDICTS = {
    "good": re.compile(r"\S*(?:최고|명작|걸작|강추|꿀잼|10점 만점)\S*"),
    "bad": re.compile(r"\S*(?:최악|쓰레기|졸작|비추|노잼|지루하다|재미없|[01]점도)\S*"),
}


@dataclass
class Retrieval:
    """Query i is answered by `texts[answers[i]]`."""

    texts: list[str]
    queries: list[str]
    answers: list[int]


@dataclass
class Development:
    similarity: dict[str, Scored]
    retrieval: dict[str, Retrieval]
    labelling: dict[str, list[tuple[str, str]]]


@dataclass
class Material:
    articles: list[Document]
    releases: list[Document]
    films: list[list[str]]
    other_prose: list[str]
    spoken: list[str]
    entries: list[Headword]
    synonyms: list[tuple[str, str]]
    paraphrases: list[tuple[str, ...]]
    intents: list[tuple[str, ...]]
    entailments: list[tuple[str, ...]]
    similarity: dict[str, Scored]


def gather(sources: Sources) -> tuple[Material, Development]:
    articles, entries = list(sources.documents("wiki")), sources.dictionary()
    entailments = sources.entailments()
    passages, premises = _passages(articles, entailments)
    entailments, dev_entailments = _split(
        [row for row in entailments if row[0] not in premises], 16
    )
    paraphrases, dev_paraphrases = _split(sources.paraphrases(), 12)
    klue, dev_klue = _split(sources.similarities("klue"), 8)
    synonyms, dev_synonyms = _split(sources.synonyms(), 4)
    films, dev_films = _split([film.paragraphs for film in sources.documents("reviews")], 16)
    korsts = read_rows(sources.data / "eval/korsts_dev.tsv")
    development = Development(
        similarity={
            "korsts": [(row["sentence1"], row["sentence2"], float(row["score"])) for row in korsts],
            "klue": _misleading(dev_klue),
        },
        retrieval={
            "passages": passages,
            "questions": _as_questions(passages),
            "releases": _releases(sources),
            "entailed": _among([row[:2] for row in dev_entailments], (r[0] for r in entailments)),
            "asked": _among([(g[0], g[-1]) for g in dev_paraphrases], (g[0] for g in paraphrases)),
            "reworded": _among([row[:2] for row in dev_klue if row[2] >= 3], (r[0] for r in klue)),
            "synonyms": _synonyms_in_use(dev_synonyms, entries),
        },
        labelling={
            "ministries": _ministries(sources),
            "verdicts": _verdicts(chain.from_iterable(dev_films)),
            "topics": _topics(sources),
        },
    )
    prose = [line for genre in ("news", "books", "tales") for line in sources.paragraphs(genre)]
    material = Material(
        articles=articles,
        releases=list(sources.documents("press")),
        films=films,
        other_prose=[*prose, *sources.paragraphs("kaist")],
        spoken=list(sources.paragraphs("spoken")),
        entries=entries,
        synonyms=synonyms,
        paraphrases=paraphrases,
        intents=sources.intents(),
        entailments=entailments,
        similarity={"korsts": sources.similarities("korsts"), "klue": klue},
    )
    return material, development


def _split[Row: Sequence](rows: list[Row], one_in: int) -> tuple[list[Row], list[Row]]:
    parts: tuple[list[Row], list[Row]] = [], []
    for row in rows:
        parts[zlib.crc32(row[0].encode()) % one_in == 0].append(row)
    return parts


def _misleading(pairs: Scored) -> Scored:
    """Of each score, the pairs whose shared syllables mislead most, as KLUE chose its test."""

    def overlap(pair: tuple[str, str, float]) -> float:
        first, second = (set(pairwise(text.replace(" ", ""))) for text in pair[:2])
        return len(first & second) / len(first | second) * (1 if pair[2] >= 3 else -1)

    bands = [[pair for pair in pairs if min(int(pair[2]), 4) == score] for score in range(5)]
    return [
        pair for band in bands for pair in sorted(band, key=overlap)[: min(len(band) * 2 // 3, 90)]
    ]


def _among(pairs: Sequence[Sequence[str]], others: Iterable[str]) -> Retrieval:
    texts = list(dict.fromkeys([*(text for text, _ in pairs), *others]))[:6000]
    return Retrieval(texts, [query for _, query in pairs], [texts.index(text) for text, _ in pairs])


def _passages(
    articles: list[Document], entailments: list[tuple[str, ...]]
) -> tuple[Retrieval, set[str]]:
    """Find the passage of Wikipedia that entails a sentence, among others of its article."""
    entailed = {premise: follows for premise, follows, _ in entailments}
    task, used = Retrieval([], [], []), set()
    for article in articles:
        sentences = chain.from_iterable(map(SENTENCE_END.split, article.paragraphs))
        if not (found := (entailed.keys() & sentences) - used):
            continue
        used |= found
        passages = [""]
        for paragraph in article.paragraphs:
            if len(passages[-1]) >= _PASSAGE_LENGTH:
                passages.append("")
            passages[-1] += paragraph + " "
        passages.sort(key=lambda passage: not any(premise in passage for premise in found))
        passages = passages[: max(_PASSAGES_AN_ARTICLE, len(found))]
        for premise in sorted(found):
            place = next(at for at, passage in enumerate(passages) if premise in passage)
            task.queries.append(entailed[premise])
            task.answers.append(len(task.texts) + place)
        task.texts += passages
    return task, used


def _as_questions(task: Retrieval) -> Retrieval:
    """The same with half of each query's words, and words that ask: three queries for each."""
    rng, queries = random.Random(0), []
    for query in 3 * task.queries:
        words = query.split()[:-1]
        kept = sorted(rng.sample(range(len(words)), (len(words) + 1) // 2))
        queries.append(" ".join([*(words[at] for at in kept), rng.choice(_ASKING)]))
    return Retrieval(task.texts, queries, 3 * task.answers)


def _releases(sources: Sources) -> Retrieval:
    """Find a release by its title, in a year that training does not see."""
    rows = map(json.loads, read_lines(sources.data / "headlines/govpress.jsonl.xz"))
    late = [row for row in rows if row["date"] >= "2026" and row["title"] not in row["body"]]
    late = list({row["title"]: row for row in late}.values())[:3000]
    asked = range(0, len(late), 3)
    return Retrieval([row["body"] for row in late], [late[i]["title"] for i in asked], list(asked))


def _synonyms_in_use(synonyms: list[tuple[str, str]], entries: list[Headword]) -> Retrieval:
    """Find a word's example by an example of its synonym, with which it shares no syllable."""
    usual = {e.word: e.examples[0][0] for e in entries if len(e.examples) == 1 and e.examples[0]}
    pairs = [(a, b) for a, b in synonyms if a in usual and b in usual]
    distant = [(usual[a], usual[b]) for a, b in pairs if not set(a) & set(b) - set("하다되")]
    return _among(distant, list(usual.values())[::10])


def _ministries(sources: Sources) -> list[tuple[str, str]]:
    """Titles of that year, labelled by the ten agencies that wrote the most."""
    by_agency: dict[str, list[str]] = {}
    for path in sorted(sources.repositories.glob("gov-press-md/data/2026/*/*/[0-9]*.md")):
        title = path.read_text("utf-8").partition("\n# ")[2].partition("\n")[0]
        by_agency.setdefault(path.name.split("_")[1], []).append(title)
    busiest = sorted(by_agency, key=lambda agency: -len(by_agency[agency]))[:10]
    return _shuffled({title: agency for agency in busiest for title in by_agency[agency]}.items())


def _verdicts(reviews: Iterable[str]) -> list[tuple[str, str]]:
    found: dict[str, list[str]] = {label: [] for label in _VERDICTS}
    for review in reviews:
        labels = [label for label, words in _VERDICTS.items() if words.search(review)]
        if len(labels) == 1 and len(rest := _VERDICTS[labels[0]].sub("", review)) > 15:
            found[labels[0]].append(rest)
    each = min(map(len, found.values()))
    return _shuffled((text, label) for label, texts in found.items() for text in texts[:each])


def _topics(sources: Sources) -> list[tuple[str, str]]:
    """One sentence of each of StyleKQC's groups, with its topic."""
    rows = list(read_rows(sources.repositories / "stylekqc/topic/train.tsv"))[::10]
    return _shuffled((row["sentence"], row["topic"]) for row in rows)


def _shuffled(rows: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    listed = list(rows)
    random.Random(0).shuffle(listed)
    return listed
