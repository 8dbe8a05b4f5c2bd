"""Import optional dependencies, or say how to install them."""

from importlib import import_module
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, which the package's `extra` provides."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is not installed. In your clone of gensim-hanja, run: "
            f'pip install ".[{extra}]"',
            name=error.name,
        ) from error
