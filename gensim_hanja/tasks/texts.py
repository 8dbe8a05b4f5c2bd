"""Check the texts that users pass, and split them into words."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial

from gensim_hanja import tokenizers
from gensim_hanja.text.corpus import Tokenizer, split_prose
from gensim_hanja.text.inputs import Text, listed_texts

LONGEST_WORD = 100


def checked_texts(texts: Iterable[Text], name: str = "texts") -> list[Text]:
    """As `listed_texts`, in NFC."""
    listed = listed_texts(texts, name)
    return [_cleaned(text) if isinstance(text, str) else [*map(_cleaned, text)] for text in listed]


def as_strings(texts: list[Text], tokenizer: str = "plain") -> list[str]:
    """Tokens joined by spaces. Without a tokenizer a string stays whole, punctuation included."""
    split: Sequence[Text] = texts if tokenizer == "plain" else as_words(texts, tokenizer)
    return [text if isinstance(text, str) else " ".join(text) for text in split]


def as_words(texts: list[Text], tokenizer: Tokenizer | str | None = None) -> list[list[str]]:
    """Split the strings, by default as `KoreanCorpus` does; token lists stay as they are."""
    strings = [text for text in texts if isinstance(text, str)]
    if isinstance(tokenizer, str):  # Only a tokenizer that is needed has to be installed.
        tokenizer = tokenizers.from_name(tokenizer) if strings else None
    split_many = getattr(tokenizer, "tokenize_many", partial(map, tokenizer or split_prose))
    split = iter(split_many(strings))
    sentences = [next(split) if isinstance(text, str) else text for text in texts]
    if any(isinstance(words, str) for words in sentences):
        raise TypeError("the tokenizer must return a list of tokens, not one string")
    return [[word[:LONGEST_WORD] for word in words] for words in sentences]


def _cleaned(text: str) -> str:
    # Half a surrogate pair, as left by a cut through an emoji, cannot reach compiled code.
    return unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode())
