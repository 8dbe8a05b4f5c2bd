"""Fine-tune vectors inside your own network: python examples/torch_embedding.py FILE."""

import click
import torch
from torch import nn
from torch.utils.data import DataLoader

from gensim_hanja import HanjaFastText
from gensim_hanja.tasks import HanjaEmbedding
from gensim_hanja.tasks.datasets import read_labelled
from gensim_hanja.text.corpus import split_prose


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
def main(file: str) -> None:
    torch.manual_seed(1)
    texts, labels = read_labelled(file)
    sentences, classes = [split_prose(text) for text in texts], sorted(set(labels))
    targets = torch.tensor([classes.index(label) for label in labels])
    embedding = HanjaEmbedding(HanjaFastText(sentences, workers=1).wv, freeze=False)
    output = nn.Linear(embedding.embedding_dim, len(classes))
    optimizer = torch.optim.Adam([*embedding.parameters(), *output.parameters()], lr=0.02)
    encoded = embedding.encode(sentences)

    def scores(rows: torch.Tensor) -> torch.Tensor:
        batch = encoded[rows.tolist()]
        return output(embedding(batch).sum(1) / batch.lengths.clamp(min=1)[:, None])

    order = torch.randperm(len(texts))
    test, train = order.tensor_split([len(order) // 5])
    for _ in range(5):
        for rows in DataLoader(train, batch_size=16, shuffle=True):
            optimizer.zero_grad()
            nn.functional.cross_entropy(scores(rows), targets[rows]).backward()
            optimizer.step()
    print(f"accuracy {(scores(test).argmax(1) == targets[test]).float().mean():.3f}")


if __name__ == "__main__":
    main()
