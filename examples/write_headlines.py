"""Learn headlines and write the last five: python examples/write_headlines.py FILE."""

import click

from gensim_hanja.tasks import HeadlineGenerator
from gensim_hanja.tasks.datasets import read_titled


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--epochs", type=int)
def main(file: str, epochs: int | None) -> None:
    bodies, titles = read_titled(file)
    generator = HeadlineGenerator(epochs=epochs, progress=True).fit(bodies[:-5], titles[:-5])
    for headline, title in zip(generator.generate(bodies[-5:]), titles[-5:], strict=True):
        print(f"written: {headline}\n   real: {title}")


if __name__ == "__main__":
    main()
