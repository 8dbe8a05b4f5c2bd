"""Small seeded corpora with a structure that training can find."""

import numpy as np

TOPICS = [
    ["학교", "학생", "교육", "대학", "교실", "수업", "시험", "공부"],
    ["경제", "시장", "금융", "은행", "무역", "투자", "화폐", "기업"],
    ["사랑", "마음", "눈물", "노래", "하늘", "바람", "구름", "나무"],
]
PARTICLES = ["", "에서", "의", "도", "만"]


def make_sentences(count=400, seed=0):
    generator = np.random.default_rng(seed)
    sentences = []
    for topic in generator.integers(len(TOPICS), size=count):
        length = generator.integers(3, 12)
        stems, particles = (
            generator.choice(TOPICS[topic], length),
            generator.choice(PARTICLES, length),
        )
        sentences.append(
            [f"{stem}{particle}" for stem, particle in zip(stems, particles, strict=True)]
        )
    return sentences


def as_text(sentences):
    return "".join(" ".join(sentence) + "\n" for sentence in sentences)


SENTENCES = make_sentences()
SMALL = {"vector_size": 20, "min_count": 1, "workers": 1, "epochs": 2, "sample": 0}


def train_on(model, sentences, epochs=1, **options):
    return model.train(sentences, total_examples=len(sentences), epochs=epochs, **options)


def topic_gap(wv):
    """The mean cosine within a topic, less that between topics."""
    vectors = np.array([wv.get_vector(word, norm=True) for topic in TOPICS for word in topic])
    topics = np.repeat(np.arange(len(TOPICS)), len(TOPICS[0]))
    same, cosines = topics[:, None] == topics, vectors @ vectors.T
    return cosines[same & ~np.eye(len(topics), dtype=bool)].mean() - cosines[~same].mean()
