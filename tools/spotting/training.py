"""Fits the scoring net to bags of proposals."""

from itertools import pairwise

import numpy as np
import torch

from cave_gestures.geometry import Array

from .examples import Examples

HIDDEN, BATCH = (64, 32), 512
# The chance that a bag which should fire, or one which should not, cannot be told from its opposite by any means.
MISLABELLED = 0.01, 0.05
DECAY, NOISE = 0.1, 0.05


def fitted(examples: Examples, epochs: int, seed: int) -> list[Array]:
    """Each layer's weights, (inputs + 1, outputs), with the biases last. They take evidence as it is."""
    torch.manual_seed(seed)
    sample = examples.evidence[::7].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
    rows = torch.tensor(examples.evidence)
    centre, scale = torch.from_numpy(mean), torch.from_numpy(1 / spread)
    sizes, fires, weights = (torch.tensor(each) for each in examples[1:])
    firsts, signs, weights = sizes.cumsum(0) - sizes, 1 - 2 * fires.float(), weights.float() / weights.mean()
    widths = (len(mean), *HIDDEN, 1)
    layers = [torch.nn.Linear(a, b) for a, b in pairwise(widths)]
    net = torch.nn.Sequential(layers[0], *(part for layer in layers[1:] for part in (torch.nn.ReLU(), layer)))
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=epochs * -(-len(sizes) // BATCH))
    for _ in range(epochs):
        for batch in torch.randperm(len(sizes)).split(BATCH):
            members = firsts[batch, None] + torch.minimum(torch.arange(int(sizes.max())), sizes[batch, None] - 1)
            inputs = (rows[members].float() - centre) * scale
            with torch.no_grad():
                best = net(inputs)[..., 0].argmax(dim=1)
            chosen = inputs[torch.arange(len(batch)), best]
            chosen = chosen + NOISE * torch.randn_like(chosen)
            chance, doubt = torch.sigmoid(-signs[batch] * net(chosen)[:, 0]), torch.where(fires[batch], *MISLABELLED)
            loss = -(weights[batch] * torch.log(doubt + (1 - doubt) * chance)).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    found = [np.vstack([layer.weight.detach().numpy().T, layer.bias.detach().numpy()]) for layer in layers]
    found[0][:-1] /= spread[:, None]
    found[0][-1] -= mean @ found[0][:-1]
    return found
