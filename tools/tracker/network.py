"""The tracker's net and its loss."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from cave_gestures.frames import JOINTS
from cave_gestures.tracking.portrait import CELLS, SPAN

WEIGHT_SIZE = 0.1  # about where training from scratch leaves a weight, so that the same learning rates apply


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class JointNet(nn.Module):
    """U-shaped. For each joint and cell: a logit, then the joint's right, depth and up from that cell, in metres."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(2, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        self.middle = nn.Sequential(_layer(32, 56, 2), _layer(56, 56))
        self.coarse = nn.Sequential(_layer(56, 96, 2), _layer(96, 96), _layer(96, 96))
        self.from_coarse, self.merge_middle = _layer(96, 56, kernel=1), _layer(56, 56)
        self.from_middle, self.merge_fine = _layer(56, 32, kernel=1), _layer(32, 32)
        self.maps = nn.Conv2d(32, 4 * len(JOINTS), 1)
        self.presence = nn.Conv2d(96, 1, 1)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(images)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = self.merge_middle(middle + functional.interpolate(self.from_coarse(coarse), scale_factor=2.0))
        fine = self.merge_fine(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0))
        return self.maps(fine), self.presence(functional.adaptive_avg_pool2d(coarse, 1))


def restored(file: Path, images: Tensor) -> JointNet:
    """Export folds each normalisation into its convolution. They are parted again by their statistics on `images`."""
    graph, net = onnx.load(file).graph, JointNet()
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    folded = ((stored[node.input[1]], stored[node.input[2]]) for node in graph.node if node.op_type == "Conv")

    def unfold(layer: nn.Sequential, inputs: tuple[Tensor]) -> None:
        (weight, bias), (convolution, normalisation, _) = next(folded), layer
        scale = weight.square().mean(dim=(1, 2, 3)).sqrt().clamp(min=1e-9) / WEIGHT_SIZE
        convolution.weight.copy_(weight / scale[:, None, None, None])
        variance, mean = torch.var_mean(convolution(inputs[0]), dim=(0, 2, 3), correction=0)
        normalisation.weight.copy_(scale * (variance + normalisation.eps).sqrt())
        normalisation.bias.copy_(scale * mean + bias)

    layers = [layer for layer in net.modules() if isinstance(layer, nn.Sequential) and isinstance(layer[0], nn.Conv2d)]
    hooks = [layer.register_forward_pre_hook(unfold) for layer in layers]
    with torch.no_grad():
        net(images)
        for head, (weight, bias) in zip((net.maps, net.presence), folded, strict=True):
            head.load_state_dict({"weight": weight, "bias": bias})
    for hook in hooks:
        hook.remove()
    return net


def loss(maps: Tensor, presence: Tensor, joints: Tensor) -> Tensor:
    known = joints[..., 0].isfinite()
    is_person = functional.binary_cross_entropy_with_logits(presence.flatten(), known.any(dim=1).float())

    cell = SPAN / CELLS
    across = (torch.arange(CELLS) + 0.5) * cell - SPAN / 2
    up, right = torch.meshgrid(-across, across, indexing="ij")
    centres = torch.stack([right, torch.zeros_like(up), up]).flatten(1)
    offsets = joints[known][..., None] - centres
    wanted = torch.softmax(-(offsets[:, 0] ** 2 + offsets[:, 2] ** 2) / (2 * (0.6 * cell) ** 2), dim=1)

    found = maps.reshape(len(maps), len(JOINTS), 4, CELLS * CELLS)[known]
    which_cell = -(wanted * torch.log_softmax(found[:, 0], dim=1)).sum(dim=1)
    where_in_it = (wanted * (found[:, 1:] - offsets).abs().sum(dim=1)).sum(dim=1)
    weights = torch.tensor([2.0 if name.endswith("hand") else 1.0 for name in JOINTS]).expand_as(known)[known]
    return (weights * (which_cell + 10 * where_in_it)).sum() / weights.sum() + is_person
