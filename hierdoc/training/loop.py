"""The one training loop."""

import math
import time
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import Tensor
from torch.nn.functional import cross_entropy

from hierdoc.errors import HierdocError
from hierdoc.evaluation.metrics import measure
from hierdoc.nn.network import Network
from hierdoc.recipe.spec import Training
from hierdoc.training.batches import Batcher
from hierdoc.training.checkpoint import Checkpoint
from hierdoc.training.console import console, progress_bar

CHECKPOINT_SECONDS = 30.0
_WARM_UP_SHARE = 0.06
_MAX_GRADIENT_NORM = 1.0


@dataclass
class Position:
    """How far a run has come."""

    epoch: int = 0
    step: int = 0
    best_epoch: int = -1
    best_figure: list[float] = field(default_factory=list)


def start_accelerator(precision: str, fine_tuning: bool) -> Accelerator:
    if precision == "auto":
        if torch.cuda.is_available():
            precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
        else:
            features: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
            native = features.get("avx512_bf16") or features.get("amx_bf16")
            precision = "bf16" if native and fine_tuning else "float32"
    # Accelerate keeps its settings for the life of the process, and a program may train more than once.
    AcceleratorState._reset_state()
    return Accelerator(mixed_precision="no" if precision == "float32" else precision)


class Trainer:
    """Every step is seeded by its number, so a resumed run ends exactly as an uninterrupted one does."""

    def __init__(self, network: Network, train: Batcher, dev: Batcher, classes: list[str], settings: Training) -> None:
        self.network, self.train, self.dev, self.classes, self.settings = (
            network,
            train,
            dev,
            classes,
            settings,
        )
        self.accelerator = start_accelerator(settings.precision, not network.encoder.frozen)
        self.learned = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        network.to(self.accelerator.device)
        self.model, self.optimizer = self.accelerator.prepare(network, self._optimizer())
        self.class_weights = self._class_weights().to(self.accelerator.device)
        self.position = Position()
        self.best_weights: dict[str, Tensor] = {}
        self._saved_at = time.monotonic()

    def fit(self, checkpoint: Checkpoint | None = None) -> None:
        """Train until dev stops improving, and leave the network with the weights of its best epoch."""
        if checkpoint and (state := checkpoint.load()):
            self._restore(state)
            console.print(f"Resuming at epoch {self.position.epoch + 1}, step {self.position.step}")
        position, settings = self.position, self.settings
        while position.epoch < min(settings.epochs, position.best_epoch + 1 + settings.patience):
            self._run_epoch(checkpoint)
            self._judge_epoch()
            position.epoch, position.step = position.epoch + 1, 0
            if checkpoint:
                checkpoint.save(self._state())
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        self.network.load_state_dict(self.best_weights, strict=False)
        self.network.eval()

    def _run_epoch(self, checkpoint: Checkpoint | None) -> None:
        position, seed = self.position, self.settings.seed
        plan = self.train.plan(np.random.default_rng([seed, position.epoch]))
        # Batches of short texts hold more examples; each example counts the same all the same.
        mean_batch = len(self.train.targets) / len(plan)
        self.model.train()
        with progress_bar() as progress:
            bar = progress.add_task(f"Epoch {position.epoch + 1}", total=len(plan), completed=position.step)
            for rows in plan[position.step :]:
                torch.default_generator.manual_seed(step_seed := hash((seed, position.epoch, position.step)))
                if self.accelerator.device.type != "cpu":
                    torch.manual_seed(step_seed)
                self._set_learning_rate((position.epoch + (position.step + 0.5) / len(plan)) / self.settings.epochs)
                self._step(rows, mean_batch)
                position.step += 1
                progress.advance(bar)
                if checkpoint and time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
                    checkpoint.save(self._state())
                    self._saved_at = time.monotonic()

    def _step(self, rows: np.ndarray, mean_batch: float) -> None:
        batch = self.train.load(rows)
        logits = self.model(batch.documents)
        loss = cross_entropy(logits, batch.targets.to(logits.device), self.class_weights, reduction="sum")
        self.accelerator.backward(loss / mean_batch)
        self.accelerator.clip_grad_norm_(self.learned.values(), _MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()

    @torch.no_grad()
    def _judge_epoch(self) -> None:
        self.network.eval()
        plan = self.dev.plan()
        logits = torch.cat([self.network(self.dev.load(rows).documents) for rows in plan])
        figures = measure(self.dev.targets[np.concatenate(plan)], logits.softmax(1).cpu().numpy(), self.classes)
        if math.isnan(figures["loss"]):
            raise HierdocError("training diverged; lower training.learning_rate or training.encoder_learning_rate")
        position, monitor = self.position, self.settings.monitor
        figure = [0.0 if monitor == "loss" else figures[monitor], -figures["loss"]]
        if figure > position.best_figure:
            position.best_epoch, position.best_figure = position.epoch, figure
            self.best_weights = {name: weight.detach().cpu().clone() for name, weight in self.learned.items()}
        console.print(
            f"Epoch {position.epoch + 1}: dev loss {figures['loss']:.3f}, accuracy {figures['accuracy']:.3f},"
            f" macro-F1 {figures['macro_f1']:.3f}"
        )

    def _optimizer(self) -> torch.optim.Optimizer:
        settings = self.settings
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in self.learned.items():
            rate = settings.encoder_learning_rate if name.startswith("encoder.") else settings.learning_rate
            groups.setdefault((rate, settings.weight_decay if weight.ndim > 1 else 0.0), []).append(weight)
        return torch.optim.AdamW(
            [{"params": weights, "peak": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()],
            fused=True,
        )

    def _set_learning_rate(self, done: float) -> None:
        linear = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * (linear if self.settings.schedule == "linear" else 1.0)

    def _class_weights(self) -> Tensor:
        counts = np.bincount(self.train.targets, minlength=len(self.classes))
        asked = self.settings.class_weights or {}
        if asked == "balanced":
            weights = 1 / counts.clip(1)
        else:
            weights = np.array([asked.get(name, 1.0) for name in self.classes])
        return torch.tensor(weights / np.average(weights, weights=counts), dtype=torch.float32)

    def _state(self) -> dict[str, Any]:
        scaler = self.accelerator.scaler
        return {
            "position": asdict(self.position),
            "weights": {name: weight.detach() for name, weight in self.learned.items()},
            "best_weights": self.best_weights,
            "optimizer": self.optimizer.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self.position = Position(**state["position"])
        self.network.load_state_dict(state["weights"], strict=False)
        self.best_weights = state["best_weights"]
        self.optimizer.load_state_dict(state["optimizer"])
        if self.accelerator.scaler and state["scaler"]:
            self.accelerator.scaler.load_state_dict(state["scaler"])
