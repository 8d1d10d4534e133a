"""LLM configs: a model, how it is prompted, and how hard it may be pressed."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from agent_manager.agent.options import AgentOptions
from agent_manager.providers import ModelConfig
from games import InputError, Settings
from games._common.errors import brief, suggest
from games._common.settings import composed, fold
from games._common.yaml_files import read_yaml

YAML_SUFFIXES = (".yaml", ".yml")


class Limits(Settings):
    """Shared by all workers. They change how fast a run goes and never its results."""

    max_concurrency: int | None = Field(default=None, ge=1)
    requests_per_minute: float | None = Field(default=None, gt=0)
    tokens_per_minute: float | None = Field(default=None, gt=0)
    max_retries: int = Field(default=10, ge=0, le=1000)
    retry_delay: float = Field(default=0.5, ge=0, le=60)
    """Seconds before the first retry. Each further wait is twice as long, up to a minute."""


class LLMConfig(ModelConfig, AgentOptions, Limits):
    @model_validator(mode="after")
    def _has_one_set_of_tools(self) -> Self:
        if self.tools and "tools" in self.extra_body:
            raise InputError("extra_body: `tools` would replace the move tool. Add yours in an agent class instead.")
        return self

    def saved(self) -> dict[str, Any]:
        """The config as it may be written to disk: without its key."""
        ours = self.model_dump(mode="json", include={*AgentOptions.model_fields}, exclude_defaults=True)
        limits = self.model_dump(mode="json", include={*Limits.model_fields}, exclude_defaults=True)
        return {k: v for k, v in self.shareable().items() if k in ModelConfig.model_fields} | ours | limits


def user_path(text: str) -> Path:
    """A path from a file that may have been written on another system."""
    return Path(os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111  # Path.expanduser raises on "~typo".


def config_names(folders: Sequence[Path]) -> dict[str, Path]:
    """Each config by its file's stem. Earlier folders win."""
    files = (path for folder in reversed(folders) if folder.is_dir() for path in sorted(folder.iterdir()))
    return {composed(path.stem): path for path in files if path.suffix.lower() in YAML_SUFFIXES}


def find_config(name: str, base: Path, folders: Sequence[Path]) -> Path | None:
    """A path, from `base` or from here; or a name in one of the folders, with or without its suffix."""
    path = user_path(name)
    if path.suffix.lower() in YAML_SUFFIXES:
        spellings = [path, Path(composed(str(path))), Path(unicodedata.normalize("NFD", str(path)))]
        for candidate in (start / spelling for start in (base, Path()) for spelling in spellings):
            if candidate.is_file():
                return candidate
        name = str(path.with_suffix(""))
    name, known = composed(name), config_names(folders)
    return known.get(name) or next((file for stem, file in known.items() if stem.lower() == name.lower()), None)


def config_keys(path: Path, folders: Sequence[Path], extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A config file's keys, over those of the config that it extends."""
    if path.resolve() in extended_by:
        raise InputError(f"{path}: extends: goes round in a circle. Remove one of the `extends` keys.")
    data = read_yaml(path)
    if not isinstance(data, Mapping):
        raise InputError(f"{path}: should hold `key: value` lines, such as `model_name: gpt-6-luna`.")
    keys = anchored_keys(data, path.parent, str(path))
    keys.pop("model_type", None)  # DSGBench's configs carry it, and its own runner ignores it too.
    if (parent := keys.pop("extends", None)) is None:
        return keys
    near = [path.parent, *folders]
    if (parent_path := find_config(str(parent), path.parent, near)) is None:
        raise InputError(f"{path}: extends: no config {brief(parent)}. {suggest(parent, config_names(near))}")
    return config_keys(parent_path, folders, (*extended_by, path.resolve())) | keys


def anchored_keys(data: Mapping[Any, Any], base: Path, where: str) -> dict[str, Any]:
    """Keys in one spelling, with the files they name found from `base`, so that configs can be merged."""
    keys = folded_keys(data, where)
    if files := {key: keys[key] for key in ("prompt", "agent") if keys.get(key) is not None}:
        options = AgentOptions.read(files, where)
        try:
            options = options.anchored(base)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        keys |= {key: getattr(options, key) for key in files}
    return keys


def folded_keys(data: Mapping[Any, Any], where: str) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in data.items():
        if fold(key) in keys:
            raise InputError(f"{where}: {fold(key)} is given twice. Keep one.")
        keys[fold(key)] = value
    return keys
