"""Time every feature beside its peers: python benchmarks/speed.py DATA WORK [PART...].

Keep the machine otherwise idle.
"""

from itertools import islice

from features import features
from loop import loop
from paths import command_line, paths
from queries import queries
from training import defaults, headline, tenfold
from workspace import Workspace, command_of

from gensim_hanja import HanjaTagger
from gensim_hanja.text.reading import read_lines


def tagger(space: Workspace) -> None:
    from tagger import report_speed

    report_speed(HanjaTagger(), list(islice(read_lines(space.wikipedia[-1]), 2000)))


def spacing(space: Workspace) -> None:
    from spacing import report_speed

    report_speed(space.data / "segmentation/ko_klue_space.test.txt")


def picture(space: Workspace) -> None:
    """Draw what `headline` and `queries` last measured, as WORK/speed.png."""
    from matplotlib.figure import Figure

    ratios = space.result("ratios", dict)
    figure = Figure((7, 3.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], 0.65, 1)
    axes.bar_label(bars, [f"{ratio:.1f}x" for ratio in ratios.values()], padding=3)
    axes.set(xscale="log", xlim=(min(*ratios.values(), 1) / 2, 1.6 * max(ratios.values())))
    axes.set_xlabel("Speed as a multiple of gensim's FastText: Korean Wikipedia, 2 cores")
    axes.xaxis.set_major_formatter("{x:.0f}x")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(space.work / "speed.png")


PARTS = (
    *(headline, defaults, paths, command_line, loop, tenfold),
    *(queries, features, tagger, spacing, picture),
)

if __name__ == "__main__":
    command_of({part.__name__: part for part in PARTS})()
