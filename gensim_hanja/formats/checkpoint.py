"""The file from which a stopped job goes on, and the proof that it is the same job."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gensim_hanja._core.files import FilePath, check_writable, is_url
from gensim_hanja.formats import container


class Checkpoint:
    """Refuses at once a place that it could not resume from.

    Parameters
    ----------
    run : mapping
        Plain values that identify the job. A checkpoint of another job is never overwritten.
    digests : mapping
        Of the job's inputs. One that an older checkpoint lacks is not compared.
    """

    def __init__(
        self,
        path: FilePath,
        kind: str,
        run: Mapping[str, Any],
        digests: Mapping[str, str] | None = None,
    ) -> None:
        self.check_place(path)
        self.path, self._kind = Path(path).expanduser(), kind
        self._identity = {"run": dict(run), "digests": dict(digests or {})}

    @staticmethod
    def check_place(path: FilePath) -> None:
        if is_url(path):
            raise ValueError(f"a checkpoint must be a local file, not {path}")
        check_writable(path)

    def load(self) -> dict[str, Any] | None:
        """What was last saved, or None if the job has not begun."""
        if not self.path.exists():
            return None
        state = container.read(self.path, self._kind)
        run, digests = self._identity["run"], self._identity["digests"]
        saved = state.get("run", {})
        changed = [name for name in run | saved if run.get(name) != saved.get(name)]
        changed += [k for k, digest in state.get("digests", {}).items() if digests.get(k) != digest]
        if changed:
            raise ValueError(
                f"{self.path} is from a run with other {', '.join(dict.fromkeys(changed))}. Repeat "
                "that run to resume it, or delete the checkpoint to start again."
            )
        return state

    def save(self, **state: Any) -> None:
        container.write(self.path, self._kind, state | self._identity)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
