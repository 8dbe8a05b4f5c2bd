"""Import things late: heavy modules, and optional dependencies."""

from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.machinery import ModuleSpec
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


class FallbackFinder:
    """Last on `sys.meta_path`: lets `module.find_spec` supply modules that `package` lacks."""

    def __init__(self, package: str, module: str) -> None:
        self._prefix, self._module = f"{package}.", module

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return (
            import_module(self._module).find_spec(name) if name.startswith(self._prefix) else None
        )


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
