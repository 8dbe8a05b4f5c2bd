"""Rebuild the Hanja data (see docs/tagger.md)."""

import argparse
import gc
import logging
from pathlib import Path

from gensim_hanja.hanja.lexicon import DATA
from tools.lexicon.materials import Materials, logger
from tools.lexicon.steps import STEPS
from tools.sources import Sources, add_source_arguments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("debian", type=Path, help="folder of the unpacked Debian packages")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    parser.add_argument("--output", type=Path, default=DATA, help="instead of the package's data")
    parser.add_argument(
        "--hold-out-dev", action="store_true", help="leave fold 1 of the examples out, for tuning"
    )
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logger.setLevel(logging.INFO)
    gc.disable()  # Millions of long-lived tuples and no cycles.
    sources = Sources(args.repositories, args.data, args.cache)
    materials = Materials(sources, args.debian, args.cache / "lexicon", args.hold_out_dev)
    for name, step in STEPS.items():
        if name in args.steps:
            logger.info("step %s", name)
            step(materials, args.output)


if __name__ == "__main__":
    main()
