"""Say how well each label is predicted, and what it is mistaken for."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from tabulate import tabulate


def label_report(gold: Sequence[Any], found: Sequence[Any], known: Sequence[Any]) -> dict[str, Any]:
    """Labels are compared as text, since one file may give 1 where another gives "1"."""
    gold, found, known = ([str(label) for label in labels] for labels in (gold, found, known))
    if not set(gold) & set(known):
        raise ValueError(
            f"no label here, such as {gold[0]!r:.50}, is one that the classifier knows: "
            f"{known!r:.200}. Is that the right column?"
        )
    labels = sorted({*gold, *found})
    *columns, counts = precision_recall_fscore_support(
        gold, found, labels=labels, average=None, zero_division=0
    )
    mistakes = Counter(pair for pair in zip(gold, found, strict=True) if pair[0] != pair[1])
    taken_for = {right: wrong for (right, wrong), _ in reversed(mistakes.most_common())}
    rows = [
        {"label": label, "precision": precision, "recall": recall, "f1": f1, "texts": int(count)}
        | {"most often taken for": taken_for.get(label)}
        for label, precision, recall, f1, count in zip(labels, *columns, counts, strict=True)
    ]
    return {
        "texts": len(gold),
        "accuracy": accuracy_score(gold, found),
        "macro f1": columns[2].mean(),
        "labels": rows,
        "never learnt": sorted(set(gold) - set(known)),
    }


def report_table(report: dict[str, Any]) -> str:
    lines = [
        f"accuracy {report['accuracy']:.3f}, macro F1 {report['macro f1']:.3f}, "
        f"on {report['texts']:,} texts\n",
        tabulate(report["labels"], "keys", floatfmt=".3f", disable_numparse=[0, 5]),
    ]
    if report["never learnt"]:
        lines.append(f"\nThe classifier never learnt: {', '.join(report['never learnt'])}")
    return "\n".join(lines)
