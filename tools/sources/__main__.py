"""Write each genre of the training sources to CACHE/text/GENRE.txt, one paragraph a line."""

import argparse

from tools.sources import GENRES, Sources, add_source_arguments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("--genres", nargs="+", choices=GENRES, default=GENRES)
    args = parser.parse_args()
    sources = Sources(args.repositories, args.data, args.cache)
    for genre in args.genres:
        path = sources.text_file(genre)
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
