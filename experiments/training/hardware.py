"""Choose the device, the precision and the kernels from what the machine has."""

import argparse
import os
import platform
from dataclasses import dataclass
from typing import Any

import torch

from experiments.training.memory import keep_freed_memory, peak_memory_mb
from hms_dgl.errors import SettingError
from hms_dgl.graph.backend import dgl
from hms_dgl.ops.arithmetic import Arithmetic, Kernels
from hms_dgl.ops.processor import cpu_fact
from preprocess.options import core_count, positive


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    arithmetic: Arithmetic

    @staticmethod
    def add_arguments(command: argparse.ArgumentParser) -> None:
        group = command.add_argument_group("hardware")
        group.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
        group.add_argument("--precision", choices=["auto", "float32", "bfloat16"], default="auto")
        group.add_argument("--kernels", choices=["auto", "dgl", "torch"], default="auto", help="what passes messages")
        group.add_argument("--threads", type=positive, help="cores to use; by default all, or under torchrun a share")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Hardware":
        """Choose, and set this process up for the choice."""
        hardware = cls.choose(arguments.device, arguments.precision, arguments.kernels)
        launched = int(os.environ.get("LOCAL_WORLD_SIZE", 0))  # torchrun would leave each process one thread
        use_threads(arguments.threads or (max(1, core_count() // launched) if launched else torch.get_num_threads()))
        if hardware.device.type == "cuda":
            torch.cuda.set_device(hardware.device)
        keep_freed_memory()
        return hardware

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto", kernels: str = "auto") -> "Hardware":
        """What is asked for by name is there, or this fails."""
        place = _device(device)
        if precision == "bfloat16" and not has_bfloat16(place):
            raise SettingError("--precision bfloat16: this hardware lacks it, and emulating it is far slower")
        if kernels == "dgl" and place.type != "cpu":
            raise SettingError("--kernels dgl runs on the CPU only, as PyPI's DGL does: use --kernels torch")
        lowered = precision != "float32" and has_bfloat16(place)
        serves = kernels == "dgl" or (kernels == "auto" and place.type == "cpu" and not lowered)
        chosen: Kernels = "dgl" if serves else "torch"
        return cls(place, Arithmetic(chosen, torch.bfloat16 if lowered else torch.float32))

    def describe(self) -> dict[str, Any]:
        return {
            "device": torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "cpu",
            "processor": _processor(),
            "threads": torch.get_num_threads(),
            "precision": str(self.arithmetic.dtype).removeprefix("torch."),
            "kernels": self.arithmetic.kernels,
            "torch": str(torch.__version__),
            "dgl": dgl.__version__,
        }

    def usage(self, processes: int) -> dict[str, Any]:
        return self.describe() | {"processes": processes, "peak_memory_mb": round(peak_memory_mb())}


def use_threads(count: int) -> None:
    torch.set_num_threads(count)
    dgl.utils.set_num_threads(count)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return bool({"avx512_bf16", "amx_bf16"} & set(cpu_fact("flags").split()))


def _device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    kind, _, number = name.partition(":")
    if name != "auto" and (kind != "cuda" or not (number or "0").isdecimal()):
        raise SettingError(f"--device {name}: choose auto, cpu, cuda or cuda:N")
    index = int(number or os.environ.get("LOCAL_RANK", "0"))
    if index >= torch.cuda.device_count():
        raise SettingError(f"--device {name}: torch {torch.__version__} sees {torch.cuda.device_count()} CUDA devices")
    return torch.device("cuda", index)


def _processor() -> str:
    name = cpu_fact("model name") or platform.processor() or platform.machine()
    family = cpu_fact("cpu family")
    return f"{name} (family {family}, model {cpu_fact('model')})" if family else name
