"""The trained model that a run starts from."""

from dataclasses import dataclass

from hms_dgl.errors import SettingError
from hms_dgl.models.base import Model
from hms_dgl.models.registry import find_model
from hms_dgl.models.saving import load_model
from hms_dgl.networks.stored import Origin
from hms_dgl.settings import Settings
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.defaults import model_folder
from hms_dgl.storage import sha256_of
from hms_dgl.text.problem import LANGUAGE_NAMES, Language


@dataclass(frozen=True)
class Start:
    model: Model
    origin: Origin
    digest: str
    calibration: Calibration | None

    @classmethod
    def load(cls, name: str, language: Language, trusted: str) -> "Start":
        folder = model_folder(language if name == "bundled" else name)
        (model, origin), calibration = load_model(folder, trusted), Calibration.load(folder)
        if origin.language != language:
            known, given = LANGUAGE_NAMES[origin.language], LANGUAGE_NAMES[language]
            raise SettingError(f"--init {name} reads {known}, and the problems are in {given}")
        return cls(
            model,
            origin,
            sha256_of(folder / "model.safetensors")[:12],
            calibration,
        )

    def settings(self) -> Settings:
        description = self.model.describe()
        if "settings" not in description:
            raise SettingError(f"{self.origin.model} cannot be trained further on other problems")
        return find_model(self.origin.model)[0].settings_type.checked(description["settings"])
