"""Seeded reviews and press releases that a tiny network can learn."""

import numpy as np

OPINIONS = {
    "좋음": ["재밌다", "최고", "감동", "훌륭하다", "추천"],
    "나쁨": ["지루하다", "최악", "실망", "아깝다", "졸작"],
    "보통": ["그럭저럭", "무난하다", "평범", "그냥", "애매"],
}
FILLERS = ["영화가", "배우는", "정말", "이야기도", "음악은", "학교에서", "본", "결말이"]
AGENCIES = ["산림청", "교육부", "외교부", "특허청"]
EVENTS = ["회의", "토론회", "설명회"]
SYLLABLES = "가나다라마바사아자차카타파하고노도로모보소오조초"
AWKWARD = [
    "최고야ㅋㅋㅋㅋ", "ㅠㅠ", "빨라요🎉", "𠀀", "BTS는", "3.1운동",
    "학교(學校)에", "a▁b_c", "\0", "<unk>",
]  # fmt: skip
TINY = {"hidden_size": 32, "embedding_size": 16, "learning_rate": 0.02}


def reviews(count, seed=0):
    generator = np.random.default_rng(seed)
    labels = generator.choice(list(OPINIONS), count).tolist()
    texts = []
    for label in labels:
        words = generator.choice(FILLERS, generator.integers(1, 6)).tolist()
        words.insert(generator.integers(len(words) + 1), generator.choice(OPINIONS[label]))
        texts.append(" ".join(words) + generator.choice(["", ".", "!!"]))
    return texts, labels


def releases(count, seed=0, syllables=SYLLABLES):
    """Each names a place of its own, which a headline can only get by copying."""
    generator = np.random.default_rng(seed)
    bodies, titles = [], []
    for _ in range(count):
        agency, event = generator.choice(AGENCIES), generator.choice(EVENTS)
        place = "".join(generator.choice(list(syllables), 3, replace=False))
        bodies.append(f"{agency} 측은 오늘 {place} 지역에서 {event} 자리를 열었다고 밝혔다.")
        titles.append(f"{agency}, {place} {event} 개최")
    return bodies, titles
