"""Turn the glosses of held-out articles into rows for benchmarks/tagger.py."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from gensim_hanja.hanja.notation import Span
from tools.lexicon.characters import Characters
from tools.lexicon.glosses import Glossed
from tools.sources.held_out import SENTENCE_END


def write_gold(path: Path, paragraphs: Iterable[Glossed], characters: Characters) -> None:
    """Write a JSON line for each gloss that starts where a word does and has two Hanja or more.

    Besides the fields of `Labelled`, a row has the gloss as it was `written`. Its `kind` is "name"
    if Kiwi finds a proper noun in it, and otherwise "word".
    """
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=1, load_multi_dict=False)
    with path.open("w", encoding="utf-8") as lines:
        for text, glosses in (sentence for whole in paragraphs for sentence in _sentences(whole)):
            names = [token.start for token in kiwi.tokenize(text) if token.tag == "NNP"]
            for start, end, written in glosses:
                if len(written) > 1 and not text[start - 1 : start].isalnum():
                    row = {
                        "text": text,
                        "spans": Glossed(text, (Span(start, end, written),)).words(characters)[1],
                        "target": (start, end),
                        "kind": "name" if any(start <= at < end for at in names) else "word",
                        "written": written,
                    }
                    print(json.dumps(row, ensure_ascii=False), file=lines)


def _sentences(paragraph: Glossed) -> Iterator[Glossed]:
    text, glosses = paragraph
    for first, stop in pairwise([0, *(m.end() for m in SENTENCE_END.finditer(text)), len(text)]):
        inside = [Span(s - first, e - first, hanja) for s, e, hanja in glosses if first <= s < stop]
        if inside:
            yield Glossed(text[first:stop].rstrip(), tuple(inside))
