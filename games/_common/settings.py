"""Typed settings that forgive how a key is typed and explain what is wrong."""

import functools
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from games._common.errors import InputError, brief, unknown, without_keys


def composed(name: str) -> str:
    """One spelling for accented letters, which macOS file names hold as a letter and a separate mark."""
    return unicodedata.normalize("NFC", name)


def fold(name: object) -> str:
    """One spelling for a name typed with another letter case or separator."""
    return composed(str(name)).strip().casefold().replace("-", "_").replace(" ", "_")


class Settings(BaseModel):
    """Base of everything users configure. A key left empty takes its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, protected_namespaces=())

    @classmethod
    def read(cls, data: object, where: str = "") -> Self:
        """Validate `data`, or raise one `InputError` that starts with `where` and names the key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{where}: {_explain(error)}" if where else _explain(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        fields = _fields(cls)
        tidy: dict[str, object] = {}
        for key, value in data.items():
            if fold(key) not in fields:
                if (meant := fold(re.split("[:=]", str(key))[0])) in fields:
                    raise InputError(f"{meant} needs a colon and then a space before its value.")
                raise unknown("key", key, cls.model_fields)
            name, kinds = fields[fold(key)]
            if name in tidy:
                raise InputError(f"{name} is given twice. Keep one.")
            if isinstance(value, bool) and bool not in kinds and (int in kinds or float in kinds):
                raise InputError(f"{name}: needs a number, not {str(value).lower()}.")
            if isinstance(value, str):
                value = next((kind for kind in kinds if isinstance(kind, str) and fold(kind) == fold(value)), value)
            if value is not None or type(None) in kinds:
                tidy[name] = value
        return tidy


@functools.cache
def _fields(model: type[Settings]) -> dict[str, tuple[str, list[Any]]]:
    return {fold(name): (name, _kinds(field.annotation)) for name, field in model.model_fields.items()}


def _kinds(annotation: Any) -> list[Any]:
    """The types and literal values that an annotation admits at its top level."""
    origin = get_origin(annotation)
    if origin is Literal:
        return list(get_args(annotation))
    if origin is Annotated:
        return _kinds(get_args(annotation)[0])
    if origin is not None and origin.__name__ in ("Union", "UnionType"):
        return [kind for member in get_args(annotation) for kind in _kinds(member)]
    return [annotation]


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    # Pydantic names a union's branches in the location too, as `str` or `list[str]`.
    keys = [str(part + 1) if isinstance(part, int) else part for part in first["loc"]]
    path = ".".join(key for key in keys if "[" not in key and key not in ("str", "int", "float", "bool"))
    if first["type"] == "value_error":
        problem = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        problem = "is required. Add it."
    elif first["type"] in ("model_type", "dict_type"):
        problem = "should hold `key: value` lines."
    else:
        shown = "" if path.endswith("api_key") else f", not {without_keys(brief(first['input']))}"
        problem = f"{first['msg'].removeprefix('Input ')}{shown}."
    return f"{path}: {problem}" if path else problem
