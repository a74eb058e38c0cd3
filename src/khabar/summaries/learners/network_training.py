"""The networks in PyTorch, with the study's sizes, dropout and optimiser."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from khabar.summaries.learners import Rows, Weights

EPOCHS = 15
SENTENCES_IN_BATCH = 32
ARTICLES_IN_BATCH = 4
L2 = 1e-4
STATE = 64
DENSE = 8
ARTICLE_FILTERS = 32
_PADDING = -100  # the label that cross-entropy ignores


class Network(nn.Module):
    def __init__(self, method: str, features: int) -> None:
        super().__init__()
        self.reads_article = method.endswith("-article")
        wide = [(features, ARTICLE_FILTERS, 3), (ARTICLE_FILTERS, ARTICLE_FILTERS, 1)]
        shapes = wide if self.reads_article else [(1, 3, 7), (3, 1, 5)]
        self.first, self.second = (nn.Conv1d(*shape, padding="same") for shape in shapes)
        self.recurrent = (nn.GRU if "gru" in method else nn.LSTM)(self.second.out_channels, STATE, batch_first=True)
        self.dense = nn.Linear(STATE, DENSE)
        self.output = nn.Linear(DENSE, 2)

    def forward(self, values: Tensor) -> Tensor:
        """Give two logits for each sentence, from sentences by features, or articles by sentences by features."""
        steps = values.transpose(1, 2) if self.reads_article else values[:, None]
        for layer in (self.first, self.second):
            steps = layer(steps).tanh()  # with one filter, a dead ReLU would leave nothing to learn from
            steps = steps if self.reads_article else functional.max_pool1d(steps, 2, ceil_mode=True)
        states = self.recurrent(functional.dropout(steps, 0.25, self.training).transpose(1, 2))[0]
        states = functional.dropout(states.flatten(0, 1) if self.reads_article else states[:, -1], 0.5, self.training)
        return self.output(functional.dropout(self.dense(states).relu(), 0.1, self.training))

    def weights(self) -> Weights:
        return {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}


def epochs(method: str, training: Rows, rate: float, seed: int) -> Iterator[Weights]:
    """Yield the weights after each epoch. The caller's own PyTorch seed is left as it was."""
    rng = np.random.default_rng(seed)
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = Network(method, training.values.shape[1])
        optimiser = torch.optim.Adam(network.parameters(), rate, weight_decay=L2)
        # Sentences in sequence cannot be oversampled, so there the rarer class weighs more instead.
        balance = 1 / torch.tensor(training.labels).long().bincount() if network.reads_article else None
        for _ in range(EPOCHS):
            for batch, wanted in _batches(network, training, rng):
                optimiser.zero_grad()
                functional.cross_entropy(network(batch), wanted, balance).backward()
                optimiser.step()
            yield network.weights()


def _batches(network: Network, training: Rows, rng: np.random.Generator) -> Iterator[tuple[Tensor, Tensor]]:
    values = torch.tensor(training.values)
    labels = torch.tensor(training.labels).long()
    if not network.reads_article:
        for rows in torch.tensor(training.balanced(rng)).split(SENTENCES_IN_BATCH):
            yield values[rows], labels[rows]
        return
    articles = training.articles()
    for drawn in np.array_split(rng.permutation(len(articles)), -(-len(articles) // ARTICLES_IN_BATCH)):
        padded_values = pad_sequence([values[articles[number]] for number in drawn], True)
        yield padded_values, pad_sequence([labels[articles[number]] for number in drawn], True, _PADDING).flatten()
