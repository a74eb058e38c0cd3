"""One hidden layer, trained to rebuild its input. The output is linear: a ReLU could not rebuild a negative value."""

from dataclasses import dataclass

import numpy as np

from khabar import progress
from khabar.errors import InputError
from khabar.types import Floats

VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Autoencoder:
    weights: Floats
    bias: Floats
    losses: Floats  # mean squared error after each epoch: a row for the training part, and one for the rest

    @classmethod
    def fit(cls, values: Floats, latent: int, epochs: int, batch: int, seed: int) -> "Autoencoder":
        from sklearn.model_selection import train_test_split
        from sklearn.neural_network import MLPRegressor

        if len(values) < 2:
            raise InputError("An autoencoder needs one text to learn from and one to check: give at least two.")
        parts = train_test_split(values, test_size=VALIDATION_SHARE, random_state=seed)
        network = MLPRegressor(
            hidden_layer_sizes=[latent],
            alpha=0,
            batch_size=min(batch, len(parts[0])),
            random_state=np.random.RandomState(seed),  # a bare seed would shuffle every epoch alike
        )
        losses = np.empty((2, epochs), np.float32)
        with progress.task("Training the autoencoder", epochs) as advance:
            for epoch in range(epochs):
                network.partial_fit(parts[0], parts[0])
                losses[:, epoch] = [np.square(network.predict(part) - part).mean() for part in parts]
                advance(1)
        return cls(network.coefs_[0], network.intercepts_[0], losses)

    def encode(self, values: Floats) -> Floats:
        # einsum, unlike BLAS, rounds a row the same way whatever batch it is in.
        return np.maximum(np.einsum("ij,jk->ik", values, self.weights) + self.bias, 0)
