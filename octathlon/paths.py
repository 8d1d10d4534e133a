"""Where configs and results are. The command line's help imports this, so it must stay light."""

import os
from pathlib import Path

DEFAULT_OUTPUT = Path("output")


def shipped_configs() -> Path:
    """Inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "configs" if (package / "configs").is_dir() else package.parent / "configs"


def llm_config_folders(task_folder: Path | None = None) -> list[Path]:
    near = [task_folder / os.pardir / "llm_configs"] if task_folder else []
    return [Path(os.path.normpath(f)) for f in (*near, Path("configs/llm_configs"), shipped_configs() / "llm_configs")]
