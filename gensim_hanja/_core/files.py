"""Open files, compressed or not, and replace them without risking the earlier content."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

FilePath = str | os.PathLike[str]


def open_binary(path: FilePath, mode: str = "rb") -> BinaryIO:
    """Open a path or URL as gensim does, compressed according to its extension."""
    import smart_open  # Slow to import, and plain filters never need it.

    return cast(BinaryIO, smart_open.open(os.fspath(path), mode))


def is_url(path: FilePath) -> bool:
    return "://" in os.fspath(path)


def is_compressed(path: FilePath) -> bool:
    from smart_open.compression import get_supported_extensions

    return os.fspath(path).lower().endswith(tuple(get_supported_extensions()))


def digest_of(path: FilePath) -> str:
    """Stands for a local file's content."""
    with Path(path).expanduser().open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_writable(path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    """Raise now what `replacing(path)` would raise after a long job, or if it is an input."""
    if target := _replaceable(path):
        for source in (Path(name).expanduser() for name in inputs if name):
            both_exist = source.exists() and target.exists()
            if source.samefile(target) if both_exist else source.resolve() == target:
                raise ValueError(f"the output would overwrite {source}; choose another path")
        _new_draft(target).unlink()


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Write a new file that takes the place of `path` only once it is whole and on disk."""
    with draft_of(path) as draft, open_binary(draft, "wb") as stream:
        yield stream


@contextmanager
def draft_of(path: FilePath) -> Iterator[str]:
    """As `replacing`, for a writer that needs a file name."""
    target = _replaceable(path)
    if target is None:
        yield os.fspath(path)
        return
    draft = _new_draft(target, Path(path).suffix)
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield str(draft)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _replace(target, draft)
    finally:
        draft.unlink(missing_ok=True)


def _replaceable(path: FilePath) -> Path | None:
    """The file that a rename should replace; None for a URL, a pipe or a device."""
    if os.fspath(path).lower().startswith(("http://", "https://")):
        raise ValueError(f"{path} can only be read; save to a file, and upload that")
    if is_url(path):
        return None
    target = Path(path).expanduser()
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a directory, not a file", os.fspath(path))
    if target.exists() and not target.is_file():
        return None
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", os.fspath(path))
    return target.resolve()


def _replace(target: Path, draft: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        raise PermissionError(
            errno.EACCES,
            "Cannot replace a file that is in use. Windows forbids it while any process has the "
            "file mapped (mmap=) or open; save under another name",
            str(target),
        ) from error


def _new_draft(target: Path, suffix: str = "") -> Path:
    draft = target.with_name(f"{target.name[:40]}.partial-{secrets.token_hex(4)}{suffix}")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, f"Cannot write there ({error.strerror})", str(target)) from None
    return draft
