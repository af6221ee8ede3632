"""Train the body tracker: python -m tools.tracker.train DATA"""

from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from .examples import Examples
from .network import JointNet, loss, restored
from .pools import rendered

BATCH = 32
REPORT_EVERY = 500
RATE_FROM_SCRATCH, RATE_OF_TUNING = 4e-3, 2e-3


def main(
    data: Path,
    output: Path = Path("assets/tracker/joints.onnx"),
    start: Annotated[Path | None, typer.Option(help="A model to fine-tune, in place of random weights.")] = None,
    steps: int = 24_000,
    rooms: int = 5000,
    seed: int = 0,
) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    examples = Examples(rendered(data, rooms, seed), np.random.default_rng(seed))
    net, rate = JointNet(), RATE_FROM_SCRATCH
    if start:
        net, rate = restored(start, torch.from_numpy(examples.batch(8 * BATCH).images)), RATE_OF_TUNING
    net = net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    total = 0.0
    for step in range(1, steps + 1):
        images, joints, in_view = map(torch.from_numpy, examples.batch(BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            maps, presence = (each.float() for each in net(images.contiguous(memory_format=torch.channels_last)))
        examples.judged(presence.flatten().tolist())
        error = loss(maps, presence, joints, in_view)
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        total += error.item()
        if step % REPORT_EVERY == 0 or step == steps:
            print(f"step {step}: loss {total / REPORT_EVERY:.3f}", flush=True)
            total = 0.0
            names = {"input_names": ["portrait"], "output_names": ["maps", "presence"]}
            torch.onnx.export(net, (images[:1],), output, dynamo=False, opset_version=13, **names)


if __name__ == "__main__":
    typer.run(main)
