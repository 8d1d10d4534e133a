"""The one place where users' YAML is read, within stated limits."""

import re
from pathlib import Path
from typing import Any

import yaml

from games._common.errors import InputError, brief

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, and reads `010` and `1:30` as people mean them rather than as octal and base 60."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        # Checked as written: once `<<` is merged in, an overridden key would look like a repeat.
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {brief(key.value)} is given twice; keep one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node

    def integer(self, node: yaml.ScalarNode) -> int | str:
        if ":" in node.value:
            return str(node.value)
        return int(node.value) if re.fullmatch(r"[-+]?\d+", node.value) else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.integer)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: str(node.value))


def read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: is over the limit of {MAX_BYTES:,} bytes. Is this the right file?")
    return parse_yaml(content, str(path))


def parse_yaml(content: str | bytes, where: str) -> Any:
    try:
        _check_size(content, where)
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        tabs = "'\\t'" in str(error.problem)
        fix = "Indent with spaces, not tabs." if tabs else "Check the indentation and quotes there."
        if error.problem_mark and "\xa0" in (error.problem_mark.buffer or ""):
            fix += " The file holds non-breaking spaces, as pasted text often does; replace them with plain ones."
        raise InputError(f"{where}{line}: not valid YAML: {error.problem}. {fix}") from None
    except yaml.YAMLError:
        fix = "Save it as plain UTF-8."
        raise InputError(f"{where}: is not UTF-8 text, or holds a control character. {fix}") from None
    except InputError:
        raise
    except (ValueError, TypeError, LookupError) as error:  # PyYAML lets these out for a value unlike its tag.
        raise InputError(f"{where}: holds a value that cannot be read: {str(error)[:100]}.") from None


def _check_size(content: str | bytes, where: str) -> None:
    """Count values as aliases would expand them, before anything is built."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = MAX_VALUES  # An alias to a value that is still open never ends.
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{where}: is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if total > MAX_VALUES:
            raise InputError(f"{where}: expands to more than {MAX_VALUES:,} values. Use fewer aliases.")
