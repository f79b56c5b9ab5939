"""One update of a model's weights: clipping, the learning rate's schedule, and Adam or Muon."""

import torch
from torch import Tensor

from experiments.training.muon import Muon
from experiments.training.settings import TrainingSettings
from experiments.training.world import World
from hms_dgl.models.learner import Learner

_ALONE = World()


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

    def update(self, step: int, world: World = _ALONE) -> None:
        """Use up the gradients. `step` counts from the start of training."""
        with world.updating(list(self._weights.values())):
            own = [(weight, weight.grad) for weight in self._weights.values() if weight.grad is not None]
            if self._settings.clip:
                norms = [gradient.norm() for _, gradient in own]
                norm = world.whole_norm(torch.stack(norms or [torch.zeros(())]).norm())
                factor = (self._settings.clip / (norm + 1e-6)).clamp(max=1)
                for _, gradient in own:
                    gradient.mul_(factor)
            for weight, gradient in own if self._settings.l2 else ():
                gradient.add_(weight.detach(), alpha=self._settings.l2)
            for part in self._parts:
                part.param_groups[0]["lr"] = part.defaults["lr"] * self.rate_factor(step)
                part.step()
                part.zero_grad()

    def tensors(self, world: World = _ALONE) -> dict[str, Tensor]:
        states = {
            weight: {f"{name}/{key}": value for key, value in part.state[weight].items()}
            for part in self._parts
            for name, weight in self._weights.items()
            if weight in part.state
        }
        return world.whole_state(states)

    def restore(self, tensors: dict[str, Tensor]) -> None:
        owners = {id(weight): part for part in self._parts for weight in part.param_groups[0]["params"]}
        for label, value in tensors.items():
            name, key = label.split("/")
            weight = self._weights[name]
            owners[id(weight)].state[weight][key] = value.to(weight.device, copy=True)
