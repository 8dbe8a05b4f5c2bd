"""Time every feature beside its peers: python benchmarks/speed.py DATA WORK [PART...].

Keep the machine otherwise idle.
"""

from itertools import islice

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


PARTS = (headline, defaults, paths, command_line, loop, tenfold, queries, tagger, spacing)

if __name__ == "__main__":
    command_of({part.__name__: part for part in PARTS})()
