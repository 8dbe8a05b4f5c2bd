"""The tags of KoNLPy's taggers, as those of the Sejong tag set."""

from collections.abc import Iterator
from typing import Any

from gensim_hanja.tokenizers.morphemes import Morpheme

_SEJONG_TAGS = {
    "okt": (
        "Noun:NNG Verb:VV Adjective:VA Adverb:MAG Conjunction:MAJ Determiner:MM Modifier:MM "
        "Exclamation:IC Josa:JX Eomi:EF PreEomi:EP Suffix:XSN VerbPrefix:MAG Number:SN Alpha:SL "
        "Foreign:SH Unknown:NNG Email:W"
    ),
    "hannanum": "NC:NNG NQ:NNP NB:NNB NN:NR PV:VV PA:VA PX:VX MA:MAG II:IC XP:XPN XS:XSN F:SL",
    "kkma": "NNM:NNB VXV:VX VXA:VX MDT:MM MDN:MM MAC:MAJ XPV:XPN OL:SL OH:SH ON:SN UN:NNG",
    "komoran": "NF:NNG NA:NNG",
    "mecab": "NNBC:NNB UNKNOWN:NNG",
}
_TAGS = {
    name: dict(pair.split(":") for pair in pairs.split()) for name, pairs in _SEJONG_TAGS.items()
}


def tagger_name(tagger: Any) -> str:
    """Which of KoNLPy's taggers this is, or derives from; "" for another."""
    if isinstance(tagger, str):
        return tagger
    names = (kind.__name__.lower() for kind in type(tagger).__mro__)
    return next((name for name in names if name in _TAGS), "")


def tagged_morphemes(tagger: Any, text: str, stems: bool) -> Iterator[Morpheme]:
    name = tagger_name(tagger)
    options: dict[str, dict[str, Any]] = {"okt": {"stem": stems}, "hannanum": {"ntags": 22}}
    tagged, at = tagger.pos(text, **options.get(name, {})), 0
    for number, (form, own_tag) in enumerate(tagged, 1):
        first_tag = own_tag.partition("+")[0]  # Mecab joins the tags of one syllable.
        tag = _TAGS.get(name, {}).get(first_tag, first_tag)
        following = tagged[number][1] if number < len(tagged) else ""
        if name == "hannanum" and tag == "XSN" and following.startswith("E"):
            tag = "XSV"
        if name == "hannanum" and tag == "NNG" and len(form) > 2:  # Its nouns hold their 들.
            form = form.removesuffix("들") if stems else form
        # The taggers give no offsets, and only uninflected words are spelt as in the text.
        ends_word = True
        if Morpheme(form, tag, True).is_uninflected and (found := text.find(form, at)) >= 0:
            at = found + len(form)
            ends_word = not text[at : at + 1].strip()
        if name == "okt" and stems and tag in ("VV", "VA"):
            form = form.removesuffix("다")
        yield Morpheme(form, tag, ends_word)
