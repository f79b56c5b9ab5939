"""One update of a model's weights: clipping, the learning rate's schedule, and Adam or Muon."""

import torch
from torch import Tensor

from experiments.training.muon import Muon
from experiments.training.settings import TrainingSettings
from hms_dgl.models.learner import Learner


class Optimiser:
    def __init__(self, model: Learner, settings: TrainingSettings, steps_per_epoch: int) -> None:
        self._settings, self._steps_per_epoch = settings, steps_per_epoch
        self._weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        gentle = dict.fromkeys(model.pretrained_weights())
        hidden = model.hidden_matrices() if settings.optimiser == "muon" else []
        matrices = dict.fromkeys(weight for weight in hidden if weight not in gentle)
        others = [weight for weight in self._weights.values() if weight not in gentle and weight not in matrices]
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(weights, rate, (0.9, settings.adam_beta2), weight_decay=settings.weight_decay, fused=True)
            for weights, rate in ((others, settings.learning_rate), (list(gentle), settings.pretrained_rate))
            if weights
        ]
        if matrices:
            self._parts.append(Muon(matrices, settings.muon_rate, settings.weight_decay, settings.muon_block))

    def rate_factor(self, step: int) -> float:
        settings = self._settings
        warmed = min(1, (step + 1) / settings.warmup_steps) if settings.warmup_steps else 1
        if settings.schedule == "constant":
            return warmed
        if settings.schedule == "halving":
            return warmed / float(2 ** (step // self._steps_per_epoch // settings.halve_every))
        left = 1 - step / (self._steps_per_epoch * settings.epochs)
        return warmed * min(1, left / settings.decay_share)

    def update(self, step: int) -> None:
        """Use up the gradients. `step` counts from the start of training."""
        if self._settings.clip:
            torch.nn.utils.clip_grad_norm_(self._weights.values(), self._settings.clip, foreach=True)
        if self._settings.l2:
            for weight in self._weights.values():
                if weight.grad is not None:
                    weight.grad.add_(weight.detach(), alpha=self._settings.l2)
        for part in self._parts:
            part.param_groups[0]["lr"] = part.defaults["lr"] * self.rate_factor(step)
            part.step()
            part.zero_grad()

    def tensors(self) -> dict[str, Tensor]:
        return {
            f"{name}/{key}": value
            for part in self._parts
            for name, weight in self._weights.items()
            for key, value in part.state.get(weight, {}).items()
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        owners = {id(weight): part for part in self._parts for weight in part.param_groups[0]["params"]}
        for label, value in tensors.items():
            name, key = label.split("/")
            weight = self._weights[name]
            owners[id(weight)].state[weight][key] = value.to(weight.device, copy=True)
