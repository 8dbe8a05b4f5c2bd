"""Import things late: heavy modules, and optional dependencies."""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any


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


def lazy_names(
    package: str, modules: Mapping[str, str], extras: Mapping[str, str] | None = None
) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its submodule on first use."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = f"{package}.{modules[name]}"
        return getattr(require(module, extras[name]) if extras else import_module(module), name)

    return find
