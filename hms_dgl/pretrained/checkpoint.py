"""A pretrained encoder's files, from a Hugging Face name or a folder."""

import hashlib
from dataclasses import dataclass
from importlib import util
from pathlib import Path
from typing import Any

from hms_dgl.errors import SettingError
from hms_dgl.text.problem import Language

_DEFAULTS = {"zh": "google-bert/bert-base-chinese", "en": "FacebookAI/roberta-large"}
_FAMILIES = ("bert", "roberta", "xlm-roberta")


def full_name(name: str, language: Language) -> str:
    """The name by which a saved model finds its encoder from any working folder."""
    if name == "auto":
        return _DEFAULTS[language]
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


@dataclass(frozen=True)
class Checkpoint:
    tokenizer: Any
    network: Any

    @classmethod
    def load(cls, name: str) -> "Checkpoint":
        """Files that are here already are used without asking the hub. No code is run and no pickle is opened."""
        if util.find_spec("transformers") is None:
            raise SettingError(f"pretrained={name} needs the transformers package: pip install transformers")
        try:
            return cls._load(name, local_files_only=True)
        except (OSError, ValueError) as error:
            failure: Exception = error
        if not Path(name).exists():
            try:
                return cls._load(name, local_files_only=False)
            except (OSError, ValueError) as error:
                failure = error
        raise SettingError(f"pretrained={name} cannot be loaded: {str(failure).splitlines()[0]}") from failure

    @classmethod
    def _load(cls, name: str, local_files_only: bool) -> "Checkpoint":
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        options = {"local_files_only": local_files_only, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        if config.model_type not in _FAMILIES or config.hidden_act != "gelu":
            raise SettingError(f"pretrained={name} is a {config.model_type}: use one of {', '.join(_FAMILIES)}")
        network = transformers.AutoModel.from_pretrained(
            name, add_pooling_layer=False, use_safetensors=True, dtype="float32", **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):  # what transformers makes of missing files
            raise OSError("it has no tokenizer")
        return cls(tokenizer, network.eval())

    @property
    def window(self) -> int:
        """The most pieces in one sequence. RoBERTa keeps its first two positions for padding."""
        config = self.network.config
        return int(config.max_position_embeddings - 2 * (config.model_type != "bert"))

    def digest(self) -> str:
        digest = hashlib.sha256()
        for _, weight in sorted(self.network.named_parameters()):
            digest.update(weight.detach().contiguous().numpy().data)
        return digest.hexdigest()[:20]
