"""The one training loop."""

import math
import os
import time
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from accelerate.state import AcceleratorState
from torch import Tensor, nn

from hierdoc.errors import HierdocError
from hierdoc.nn.objective import Objective
from hierdoc.nn.precision import best_device, half_type
from hierdoc.progress import console, progress_bar
from hierdoc.recipe.spec import Training
from hierdoc.training.checkpoint import Checkpoint

CHECKPOINT_SECONDS = 20.0
_REPORT_SECONDS = 3.0
_WARM_UP_SHARE = 0.06
_MAX_GRADIENT_NORM = 1.0


@dataclass
class Position:
    """How far a run has come."""

    epoch: int = 0
    step: int = 0
    best_epoch: int = -1
    best_figure: list[float] = field(default_factory=list)


def join_processes() -> PartialState:
    """Under `accelerate launch`, meet the other processes. Only the first one speaks."""
    state = PartialState(cpu=best_device().type == "cpu")
    console.quiet = not state.is_main_process
    return state


def start_accelerator(precision: str, pays: bool) -> Accelerator:
    half = half_type(precision) if pays or precision != "auto" else None
    # Accelerate keeps its settings for the life of the process, and a program may train more than once.
    AcceleratorState._reset_state()
    os.environ.pop("ACCELERATE_MIXED_PRECISION", None)
    return Accelerator(
        cpu=join_processes().device.type == "cpu",
        mixed_precision={None: "no", torch.bfloat16: "bf16", torch.float16: "fp16"}[half],
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)],
    )


class Trainer:
    """Every step is seeded by its number, so a resumed run ends exactly as an uninterrupted one does.

    Several processes share each batch, so that they take the steps that one process would.
    """

    def __init__(self, network: nn.Module, objective: Objective, settings: Training, *, deep: bool = False) -> None:
        """`deep` says that half precision would pay."""
        self.network, self.objective, self.settings = network, objective, settings
        self.accelerator = start_accelerator(settings.precision, deep)
        network.to(self.accelerator.device)
        self.learned = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.model, self.optimizer = self.accelerator.prepare(network, self._optimizer())
        # With few examples an epoch is a step or two, so `min_steps` stretches each one over several passes.
        steps = len(objective.plan(np.random.default_rng(0))) * settings.epochs
        self.passes = max(math.ceil(settings.min_steps / steps), 1) if steps else 0
        self.position = Position()
        self.best_weights: dict[str, Tensor] = {}
        self._saved_at = self._reported_at = time.monotonic()

    def fit(self, checkpoint: Checkpoint | None = None, stop_after: float = 1.0) -> float:
        """Train until dev stops improving, and keep the best epoch. Returns its place in the schedule, up to 1."""
        if checkpoint and (state := checkpoint.load()):
            self._restore(state)
            console.print(f"Resuming at epoch {self.position.epoch + 1}, step {self.position.step}")
        self.accelerator.wait_for_everyone()
        position, settings = self.position, self.settings
        epochs = round(stop_after * settings.epochs) if self.passes else 0
        while position.epoch < min(epochs, position.best_epoch + 1 + settings.patience):
            self._run_epoch(checkpoint)
            self._judge_epoch()
            position.epoch, position.step = position.epoch + 1, 0
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        self.network.load_state_dict(self.best_weights, strict=False)
        self.network.eval()
        return (position.best_epoch + 1) / settings.epochs

    def _run_epoch(self, checkpoint: Checkpoint | None) -> None:
        position, seed = self.position, self.settings.seed
        random = np.random.default_rng([seed, position.epoch])
        plan = [rows for _ in range(self.passes) for rows in self.objective.plan(random)]
        # Batches of short texts hold more examples; each example counts the same all the same.
        mean_batch = sum(map(len, plan)) / len(plan)
        self.model.train()
        with progress_bar() as progress:
            bar = progress.add_task(f"Epoch {position.epoch + 1}", total=len(plan), completed=position.step)
            for rows in plan[position.step :]:
                step_seed = hash((seed, position.epoch, position.step, self.accelerator.process_index))
                on_cpu = self.accelerator.device.type == "cpu"
                (torch.default_generator.manual_seed if on_cpu else torch.manual_seed)(step_seed)
                self._set_learning_rate((position.epoch + (position.step + 0.5) / len(plan)) / self.settings.epochs)
                self._step(rows, mean_batch)
                position.step += 1
                progress.advance(bar)
                if checkpoint and time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
                    self.accelerator.on_main_process(checkpoint.save)(self._state())
                    self._saved_at = time.monotonic()

    def _step(self, rows: np.ndarray, mean_batch: float) -> None:
        processes = self.accelerator.num_processes
        own = rows[self.accelerator.process_index :: processes]
        # A process that gets no example of a small batch still has to take part in the exchange of gradients.
        share, own = (processes, own) if len(own) else (0, rows[:1])
        loss = self.objective.loss(self.model, own) * share / mean_batch
        self.accelerator.backward(loss + self.objective.penalty())
        self.accelerator.clip_grad_norm_(self.learned.values(), _MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()

    @torch.no_grad()
    def _judge_epoch(self) -> None:
        if not all(weight.isfinite().all() for weight in self.learned.values()):
            raise HierdocError("training diverged; lower training.learning_rate or training.encoder_learning_rate")
        position, figures = self.position, self.objective.judge()
        if figures is None:
            position.best_epoch = position.epoch
            return
        if (figure := merit(figures, self.settings.monitor)) > position.best_figure:
            position.best_epoch, position.best_figure = position.epoch, figure
            self.best_weights = {name: weight.detach().cpu().clone() for name, weight in self.learned.items()}
        if time.monotonic() - self._reported_at > _REPORT_SECONDS:
            console.print(f"Epoch {position.epoch + 1}: dev {brief(figures)}")
            self._reported_at = time.monotonic()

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


def run_training(network: nn.Module, objective: Objective, settings: Training) -> None:
    Trainer(network, objective, settings).fit()


def merit(figures: dict[str, Any], monitor: str) -> list[float]:
    """Higher is better. The loss settles ties."""
    return [0.0 if monitor == "loss" else figures[monitor], -figures["loss"]]


def brief(figures: dict[str, Any]) -> str:
    return f"loss {figures['loss']:.3f}, accuracy {figures['accuracy']:.3f}, macro-F1 {figures['macro_f1']:.3f}"
