"""Fit a hand net with PyTorch and write its weights: python -m tools.hand_net.fit embedding|grip HANDS.npz"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

from cave_gestures.geometry import Array
from recognizers.grip import FIST, GRIP_WEIGHTS, OPEN, OTHER
from recognizers.hand_net import EMBEDDING, EMBEDDING_WEIGHTS, SIZE, STRIDES

from .render import LEVELS
from .synthetic import TAKES

KERNELS = (4, 3, 3, 3, 3)
MASKS = 0.5  # the share of hands that lose their depth
FAMILIES, GRIPS = 16, {FIST: 40, OPEN: 30, OTHER: 58}  # in a batch
ANOTHER_TURN = math.radians(45)  # a handshape that is turned further than this is another posture
TEMPERATURE, TIP_UNIT = 0.1, 0.04

app = typer.Typer()


def _network(widths: Sequence[int], hidden: int, outputs: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, width, kernel, stride in zip((2, *widths[:-1]), widths, KERNELS, STRIDES, strict=True):
        layers += [nn.Conv2d(before, width, kernel, stride, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU(True)]
    layers += [nn.Conv2d(widths[-1], hidden, SIZE // math.prod(STRIDES), bias=False), nn.BatchNorm2d(hidden), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(hidden, outputs)).to(memory_format=torch.channels_last)


def _inputs(stored: Array, rng: np.random.Generator) -> Tensor:
    """The hands in each row of (groups, hands, 2, SIZE, SIZE) are made flatter, deeper or masks together."""
    planes = stored / np.float32(LEVELS)
    relief = rng.uniform(0.6, 1.2, len(planes)) * (rng.random(len(planes)) > MASKS)
    planes[:, :, 1] *= relief[:, None, None, None]
    return torch.from_numpy(planes).flatten(0, 1).contiguous(memory_format=torch.channels_last)


def _contrast(embeddings: Tensor, shapes: Tensor, turns: Tensor) -> Tensor:
    postures = torch.arange(len(embeddings)) // TAKES
    logits, same = embeddings @ embeddings.T / TEMPERATURE, postures[:, None] == postures
    alike = (shapes[:, None] == shapes) & (turns @ turns.T > 1 + 2 * math.cos(ANOTHER_TURN))
    rivals = logits.masked_fill(same | alike, -1e4).logsumexp(1)
    # Each pair of takes must beat its own rivals, and everybody's too, so that one threshold suits all postures.
    everybody = rivals.logsumexp(0) - math.log(len(rivals))
    losses = functional.softplus(rivals[:, None] - logits) + functional.softplus(everybody - logits)
    return losses[same & ~torch.eye(len(same), dtype=torch.bool)].mean() / 2


def _train(net: nn.Sequential, batch_loss: Callable[[], Tensor], steps: int) -> None:
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule, recent = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.005, steps, pct_start=0.1), 0.0
    for step in range(1, steps + 1):
        loss = batch_loss()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        recent += 0.01 * (loss.item() - recent)
        if step % 1000 == 0:
            print(f"step {step}: loss {recent:.3f}", flush=True)


def _save(net: nn.Sequential, outputs: int, out: Path) -> None:
    """Each layer is a matrix whose last row is its bias, with the batch normalisation folded in."""
    matrices, layers = [], list(net.eval())
    for convolution, normalisation in zip(layers[:-2:3], layers[1:-2:3], strict=True):
        fused = nn.utils.fuse_conv_bn_eval(convolution, normalisation)
        matrices.append(torch.vstack([fused.weight.permute(2, 3, 1, 0).flatten(0, 2), fused.bias]))
    matrices.append(torch.vstack([layers[-1].weight.T, layers[-1].bias])[:, :outputs])
    np.savez_compressed(out, *(matrix.detach().half().numpy() for matrix in matrices))


@app.command()
def embedding(rendered: Path, out: Path = EMBEDDING_WEIGHTS, steps: int = 7000, seed: int = 0) -> None:
    """Draw takes of one posture together and push others apart. Finding the fingertips only helps it to learn."""
    torch.manual_seed(seed)
    rng, hands = np.random.default_rng(seed), dict(np.load(rendered))
    net = _network((24, 24, 48, 48, 96), 192, EMBEDDING + 15)

    def batch_loss() -> Tensor:
        chosen = rng.choice(len(hands["planes"]), FAMILIES, replace=False)
        shapes, turns, tips = (torch.from_numpy(hands[n][chosen]).flatten(0, 1) for n in ("shapes", "turns", "tips"))
        embeddings, found = net(_inputs(hands["planes"][chosen], rng)).split([EMBEDDING, 15], dim=1)
        contrast = _contrast(functional.normalize(embeddings), shapes, turns)
        return contrast + 2 * functional.smooth_l1_loss(found, tips / TIP_UNIT, beta=0.3)

    _train(net, batch_loss, steps)
    _save(net, EMBEDDING, out)


@app.command()
def grip(rendered: Path, out: Path = GRIP_WEIGHTS, steps: int = 10_000, seed: int = 0) -> None:
    """Tell fists, open hands and the rest apart, in mirror image too."""
    torch.manual_seed(seed)
    rng, hands, net = np.random.default_rng(seed), np.load(rendered), _network((16, 16, 32, 32, 48), 64, len(GRIPS))
    planes = hands["planes"]
    pools = {kind: np.flatnonzero(hands["grips"] == kind) for kind in GRIPS}
    kinds = torch.tensor([kind for kind, count in GRIPS.items() for _ in range(count)])

    def batch_loss() -> Tensor:
        batch = planes[np.concatenate([rng.choice(pools[kind], count) for kind, count in GRIPS.items()])]
        batch[::2] = batch[::2, ..., ::-1]
        return functional.cross_entropy(net(_inputs(batch[:, None], rng)), kinds)

    _train(net, batch_loss, steps)
    _save(net, len(GRIPS), out)


if __name__ == "__main__":
    app()
