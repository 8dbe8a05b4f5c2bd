"""Tune a scikit-learn pipeline on labelled texts: python examples/sklearn_pipeline.py FILE."""

import click
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from gensim_hanja.tasks import HanjaVectorizer
from gensim_hanja.tasks.datasets import read_labelled


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
def main(file: str) -> None:
    texts, labels = read_labelled(file)
    pipeline = Pipeline([("vectors", HanjaVectorizer()), ("model", LogisticRegression(alpha=0.1))])
    search = GridSearchCV(pipeline, {"vectors__pooling": ["sentence", "sif"]}, cv=3)
    search.fit(texts, labels)
    print(f"accuracy {search.best_score_:.3f} with {search.best_params_}")


if __name__ == "__main__":
    main()
