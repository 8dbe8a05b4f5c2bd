"""A small made-up language, and a segmenter size that learns it in a second or two."""

import random

TINY = {
    "character_size": 8,
    "hidden_size": 16,
    "word_size": 8,
    "epochs": 4,
    "batch_size": 16,
    "learning_rate": 0.03,
    "dropout": 0.1,
    "input_dropout": 0.1,
    "min_count": 2,
    "vector_epochs": 2,
}
NOUNS = [
    "日本",
    "日本人",
    "本",
    "学校",
    "学生",
    "先生",
    "東京",
    "会社",
    "社会",
    "人",
    "新聞記者",
    "国際連合軍",
]
PARTICLES = ["は", "が", "を", "に", "から", "の"]
VERBS = ["見る", "行く", "来た", "だ", "読む"]


def sentences(count, seed, nouns=NOUNS):
    rng = random.Random(seed)
    return [
        [word for _ in range(rng.randint(1, 3)) for word in map(rng.choice, (nouns, PARTICLES))]
        + [rng.choice(VERBS), "。"]
        for _ in range(count)
    ]


def raw(count, seed, nouns=NOUNS):
    return ["".join(words) for words in sentences(count, seed, nouns)]
