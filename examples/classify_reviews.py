"""Train a classifier and label new texts: python examples/classify_reviews.py FILE [TEXT...]."""

import click
from sklearn.model_selection import train_test_split

from gensim_hanja.tasks import SentimentClassifier
from gensim_hanja.tasks.datasets import read_labelled


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.argument("new_texts", nargs=-1)
@click.option("--epochs", type=int)
def main(file: str, new_texts: tuple[str, ...], epochs: int | None) -> None:
    texts, test_texts, labels, test_labels = train_test_split(*read_labelled(file), random_state=1)
    classifier = SentimentClassifier(epochs=epochs, progress=True).fit(texts, labels)
    print(f"accuracy {classifier.score(test_texts, test_labels):.3f}")
    for text, label in zip(new_texts, classifier.predict(new_texts), strict=True):
        print(f"{text}: {label}")


if __name__ == "__main__":
    main()
