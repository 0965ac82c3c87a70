"""Trains the piece recogniser on rendered crops. `scripts/train-recogniser` runs it."""

import argparse
import math
import time
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

BACKBONE = "timm/resnet18.a1_in1k"
# One sample as kibitz-renders writes it. Its samples.rs names the labels.
SAMPLE = np.dtype([("labels", "<f4", 8), ("crop", "u1", (80, 64, 3))])
CLASSES = 8
BATCH = 64
HELD_OUT = 2048
# The mean and deviation of ImageNet's pixels, which the backbone expects.
MEAN, DEVIATION = 0.45, 0.226


class Convolution(nn.Module):
    """A convolution with batch normalisation, which is folded into it once it stops learning."""

    def __init__(self, weights: dict[str, Tensor], conv: str, norm: str, stride: int) -> None:
        super().__init__()
        kernel = weights[f"{conv}.weight"]
        outputs, inputs, side, _ = kernel.shape
        self.conv = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)
        self.conv.weight.data.copy_(kernel)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)
        self.norm.load_state_dict({key: weights[f"{norm}.{key}"] for key in self.norm.state_dict()})

    def forward(self, image: Tensor) -> Tensor:
        result: Tensor = self.norm(self.conv(image))
        return result

    def freeze(self) -> None:
        if isinstance(self.norm, nn.BatchNorm2d):
            self.conv = fuse_conv_bn_eval(self.conv.eval(), self.norm.eval()).requires_grad_(False)
            self.norm = nn.Identity()


class Block(nn.Module):
    """A residual block of ResNet-18."""

    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        halves = f"{name}.downsample.0.weight" in weights
        self.first = Convolution(weights, f"{name}.conv1", f"{name}.bn1", 2 if halves else 1)
        self.second = Convolution(weights, f"{name}.conv2", f"{name}.bn2", 1)
        self.shortcut: nn.Module = nn.Identity()
        if halves:
            self.shortcut = Convolution(weights, f"{name}.downsample.0", f"{name}.downsample.1", 2)

    def forward(self, image: Tensor) -> Tensor:
        return torch.relu_(self.second(torch.relu_(self.first(image))) + self.shortcut(image))


class Recogniser(nn.Module):
    """The first three stages of ResNet-18, and a head that knows where in the crop a feature is."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
        # Crops are blue first.
        weights["conv1.weight"] = weights["conv1.weight"].flip(1)
        self.stem = Convolution(weights, "conv1", "bn1", 2)
        names = [f"layer{stage}.{block}" for stage in (1, 2, 3) for block in (0, 1)]
        self.blocks = nn.Sequential(*(Block(weights, name) for name in names))
        self.narrow = nn.Conv2d(256, 64, 1)
        self.embedding = nn.Linear(5 * 4 * 64, 128)
        # The classes, the side, and the six other labels.
        self.output = nn.Linear(128, CLASSES + 7)
        # What edges and textures look like is learnt better from photos than from renders.
        freeze(self.stem, self.blocks[0], self.blocks[1])

    def forward(self, crops: Tensor) -> Tensor:
        image = ((crops - MEAN) / DEVIATION).permute(0, 3, 1, 2)
        image = self.blocks(functional.max_pool2d(self.stem(image), 3, 2, 1).relu_())
        features = self.narrow(image).relu().permute(0, 2, 3, 1).flatten(1)
        result: Tensor = self.output(self.embedding(features).relu())
        return result


def freeze(*modules: nn.Module) -> None:
    for module in modules:
        for part in list(module.modules()):
            if isinstance(part, Convolution):
                part.freeze()


def augment(crops: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Mirrors half of a batch, and changes each crop's tones a little."""
    half = len(crops) // 2
    crops[:half] = crops[:half].flip(2)
    labels[:half, 3] *= -1
    mixing = torch.eye(3) + 0.04 * torch.randn(len(crops), 3, 3)
    mixing *= torch.empty(len(crops), 1, 1).uniform_(0.8, 1.15)
    lift = 0.025 * torch.randn(len(crops), 1, 1)
    return (crops.flatten(1, 2) @ mixing + lift).clamp_(0, 1).view_as(crops), labels


def loss_of(outputs: Tensor, labels: Tensor) -> Tensor:
    classes = labels[:, 0].long()
    loss = functional.cross_entropy(outputs[:, :CLASSES], classes, label_smoothing=0.02)
    is_piece = (classes > 0) & (classes < CLASSES - 1)
    outputs, labels = outputs[is_piece, CLASSES:], labels[is_piece, 1:]
    loss += 0.5 * functional.binary_cross_entropy_with_logits(outputs[:, 0], labels[:, 0])
    return loss + 2 * functional.smooth_l1_loss(outputs[:, 1:], labels[:, 1:], beta=0.1)


def save(model: Recogniser, path: Path) -> None:
    """Writes half-precision weights, each as a matrix with a row for each output."""
    folded = Recogniser()
    folded.load_state_dict(model.state_dict())
    freeze(folded)
    tensors = {}
    for name, tensor in folded.state_dict().items():
        rows = tensor.permute(0, 2, 3, 1).flatten(1) if tensor.dim() == 4 else tensor
        tensors[name.replace(".conv", "")] = rows.half().contiguous()
    save_file(tensors, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("renders", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, required=True)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    samples = np.concatenate([np.memmap(path, SAMPLE, "r") for path in arguments.renders])

    def batch(indices: Tensor) -> tuple[Tensor, Tensor]:
        chosen = samples[indices.numpy()]
        crops, labels = (torch.from_numpy(chosen[key].copy()) for key in ("crop", "labels"))
        return crops / 255, labels

    model = Recogniser()
    for parameter in model.parameters():
        if parameter.dim() == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, weight_decay=0.02, fused=True)
    epochs = math.ceil(arguments.steps * BATCH / (len(samples) - HELD_OUT))
    order = torch.cat([torch.randperm(len(samples) - HELD_OUT) + HELD_OUT for _ in range(epochs)])
    started = time.monotonic()
    for step, indices in enumerate(order.split(BATCH)[: arguments.steps], 1):
        optimiser.param_groups[0]["lr"] = 2e-3 * min(step / 100, 1.01 - step / arguments.steps)
        crops, labels = augment(*batch(indices))
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(model.train()(crops), labels))
        optimiser.step()
        if step % 500 == 0 or step == arguments.steps:
            with torch.no_grad():
                held_out = (batch(part) for part in torch.arange(HELD_OUT).split(BATCH))
                right = sum(
                    int((model.eval()(crops)[:, :CLASSES].argmax(1) == labels[:, 0]).sum())
                    for crops, labels in held_out
                )
            seconds = time.monotonic() - started
            print(f"step {step}, {seconds:.0f} s: {right / HELD_OUT:.1%} right", flush=True)
            save(model, arguments.out)


if __name__ == "__main__":
    main()
