from array import array
from typing import Any

from gensim_hanja.vectors.vocabulary import Vocabulary

UNSETTLED: int

def find_as_spelt(vocabulary: Vocabulary, key: Any) -> int: ...
def find_all_as_spelt(vocabulary: Vocabulary, keys: list[Any]) -> array[int]: ...
