"""The tracker's net and its loss."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from cave_gestures.frames import JOINTS
from cave_gestures.tracking.orthographic import CELLS, CHANNELS, SPAN

WEIGHT_SIZE = 0.1  # about where training from scratch leaves a weight, so that the same learning rates apply
PRESENCE_WEIGHT = 2.0
HEADLESS = 0.6  # how sure the net should be of a body whose head it cannot see


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class JointNet(nn.Module):
    """U-shaped. For each joint and cell: a logit, the joint's right, depth and up from that cell in metres, and
    the log-odds that the joint is in view.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(2, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        self.middle = nn.Sequential(_layer(32, 56, 2), _layer(56, 56))
        self.coarse = nn.Sequential(_layer(56, 96, 2), _layer(96, 96), _layer(96, 96))
        self.from_coarse, self.merge_middle = _layer(96, 56, kernel=1), _layer(56, 56)
        self.from_middle, self.merge_fine = _layer(56, 32, kernel=1), _layer(32, 32)
        self.maps = nn.Conv2d(32, CHANNELS * len(JOINTS), 1)
        self.judge, self.presence = _layer(96, 64, kernel=1), nn.Conv2d(128, 1, 1)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(images)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = self.merge_middle(middle + functional.interpolate(self.from_coarse(coarse), scale_factor=2.0))
        fine = self.merge_fine(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0))
        judged = self.judge(coarse)
        pooled = functional.adaptive_avg_pool2d(judged, 1), functional.max_pool2d(judged, CELLS // 4)
        return self.maps(fine), self.presence(torch.cat(pooled, dim=1))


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


def loss(maps: Tensor, presence: Tensor, joints: Tensor, in_view: Tensor) -> Tensor:
    """`in_view` is 1 or 0 for each joint, and NaN where that is not known."""
    known = joints[..., 0].isfinite()
    person = known.any(dim=1) * torch.where(in_view[:, 0] == 0, HEADLESS, 1.0)
    is_person = functional.binary_cross_entropy_with_logits(presence.flatten(), person)

    cell = SPAN / CELLS
    across = (torch.arange(CELLS) + 0.5) * cell - SPAN / 2
    up, right = torch.meshgrid(-across, across, indexing="ij")
    centres = torch.stack([right, torch.zeros_like(up), up]).flatten(1)
    offsets = joints[known][..., None] - centres
    wanted = torch.softmax(-(offsets[:, 0] ** 2 + offsets[:, 2] ** 2) / (2 * (0.6 * cell) ** 2), dim=1)

    found = maps.reshape(len(maps), len(JOINTS), CHANNELS, CELLS * CELLS)[known]
    which_cell = -(wanted * torch.log_softmax(found[:, 0], dim=1)).sum(dim=1)
    where_in_it = (wanted * (found[:, 1:4] - offsets).abs().sum(dim=1)).sum(dim=1)
    # Judged where the net puts the joint, rightly or not, as it is when the tracker runs.
    seen = (found[:, 0].detach().softmax(dim=1) * found[:, 4]).sum(dim=1)
    told = in_view[known].isfinite()
    is_seen = functional.binary_cross_entropy_with_logits(seen[told], in_view[known][told])
    weights = torch.tensor([2.0 if name.endswith("hand") else 1.0 for name in JOINTS]).expand_as(known)[known]
    return (
        (weights * (which_cell + 10 * where_in_it)).sum() / weights.sum() + PRESENCE_WEIGHT * is_person + 0.5 * is_seen
    )
