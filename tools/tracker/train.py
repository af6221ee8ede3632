"""Train the body tracker: python -m tools.tracker.train UTD_DEPTH_FOLDER"""

from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from .examples import batches
from .network import JointNet, loss, restored

BATCH = 32
REPORT_EVERY = 500
RATE_FROM_SCRATCH, RATE_OF_TUNING = 4e-3, 2e-3


def main(
    clips: Path,
    output: Path = Path("assets/tracker/joints.onnx"),
    start: Annotated[Path | None, typer.Option(help="A model to fine-tune, in place of random weights.")] = None,
    steps: int = 24_000,
    people: int = 50_000,
    seed: int = 0,
) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    examples = batches(clips, BATCH, people, np.random.default_rng(seed))
    net, rate = JointNet(), RATE_FROM_SCRATCH
    if start:
        sample = np.concatenate([images for images, _ in islice(examples, 8)])
        net, rate = restored(start, torch.from_numpy(sample)), RATE_OF_TUNING
    net = net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    total = 0.0
    for step, (images, joints) in enumerate(islice(examples, steps), 1):
        inputs = torch.from_numpy(images).contiguous(memory_format=torch.channels_last)
        maps, presence = net(inputs)
        error = loss(maps, presence, torch.from_numpy(joints))
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        total += error.item()
        if step % REPORT_EVERY == 0 or step == steps:
            print(f"step {step}: loss {total / REPORT_EVERY:.3f}", flush=True)
            total = 0.0
            names = {"input_names": ["portrait"], "output_names": ["maps", "presence"]}
            torch.onnx.export(net, (torch.from_numpy(images[:1]),), output, dynamo=False, opset_version=13, **names)


if __name__ == "__main__":
    typer.run(main)
