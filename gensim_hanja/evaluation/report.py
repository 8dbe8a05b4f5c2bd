"""All the scores of a model, and a table that compares several."""

from collections.abc import Iterator, Mapping
from typing import Any

from gensim.models import KeyedVectors
from tabulate import tabulate

from gensim_hanja._core.files import FilePath
from gensim_hanja.evaluation.analogy import evaluate_analogies
from gensim_hanja.evaluation.similarity import evaluate_sentences, evaluate_similarity

Report = dict[str, dict[str, Any]]


def evaluate(
    wv: KeyedVectors,
    *,
    similarity: FilePath | None = None,
    analogy: FilePath | None = None,
    sentences: FilePath | None = None,
    encoding: str = "utf-8",
    restrict_vocab: int = 100_000,
) -> Report:
    """Score `wv` on each file given. The result can be written as JSON."""
    report: Report = {}
    if similarity is not None:
        report["similarity"] = evaluate_similarity(wv, similarity, encoding)._asdict()
    if analogy is not None:
        scores = evaluate_analogies(wv, analogy, encoding, restrict_vocab)
        report["analogy"] = {name: score._asdict() for name, score in scores.items()}
    if sentences is not None:
        report["sentences"] = evaluate_sentences(wv, sentences, encoding)._asdict()
    return report


def format_table(reports: Mapping[str, Report]) -> str:
    """One row a measure, one column a model."""
    columns = [dict(_cells(report)) for report in reports.values()]
    rows = [[measure, *(column[measure] for column in columns)] for measure in columns[0]]
    return tabulate(rows, ["", *reports], disable_numparse=True)


def _cells(report: Report) -> Iterator[tuple[str, str]]:
    for task, scores in report.items():
        if task == "analogy":
            for name, score in scores.items():
                top1, distance = (_figure(score[measure]) for measure in ("top1", "distance"))
                coverage = score["covered"] / score["questions"]
                yield (
                    f"analogy {name}",
                    f"top-1 {top1}  distance {distance}  coverage {coverage:4.0%}",
                )
            continue
        for measure in ("pearson", "spearman"):
            low, high = map(_figure, scores[f"{measure}_interval"])
            yield f"{task} {measure.title()}", f"{_figure(scores[measure])}  ({low} to {high})"
        yield f"{task} coverage", f"{scores['coverage']:.0%} of {scores['pairs']} pairs"


def _figure(value: float | None) -> str:
    return "    -" if value is None else f"{value:.3f}"
