"""Install gensim into the running Python, building it where it has no wheel.

gensim's source release carries C files that are too old for Python 3.14, and lacks one of the
Cython files they came from. Its wheels carry the same files from a newer Cython, so this builds
the source release with those laid over it. It needs pip, a C++ compiler and no other module.
"""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

REQUIREMENT = "gensim>=4.4,<5"
# Any of the wheels would do: generated C does not depend on the platform.
DONOR = ["--python-version", "3.13", "--platform", "manylinux_2_28_x86_64"]
PIP = [sys.executable, "-m", "pip"]


def download(folder: Path, *options: str) -> Path:
    """The one file that pip fetches."""
    subprocess.run([*PIP, "download", "-q", "--no-deps", "-d", folder, *options], check=True)
    return next(folder.iterdir())


def has_wheel() -> bool:
    trial = ["install", "--dry-run", "--no-deps", "--only-binary", "gensim", REQUIREMENT]
    return subprocess.run([*PIP, *trial], capture_output=True).returncode == 0


def unpack(release: Path, wheel: Path, folder: Path) -> Path:
    """The source tree of `release`, with the generated files of `wheel`."""
    with tarfile.open(release) as archive:
        archive.extractall(folder, filter="data")
    source = next(folder.iterdir())
    with zipfile.ZipFile(wheel) as archive:
        generated = [name for name in archive.namelist() if name.endswith((".c", ".cpp"))]
        archive.extractall(source, generated)
    return source


def install() -> None:
    if has_wheel():
        print("gensim is installed, or has a wheel for this Python: nothing to build.")
        return
    print("gensim has no wheel for this Python; building it takes about a minute.", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wheel = download(folder / "wheel", *DONOR, "--only-binary", "gensim", REQUIREMENT)
        version = wheel.name.split("-")[1]
        release = download(folder / "release", "--no-binary", "gensim", f"gensim=={version}")
        source = unpack(release, wheel, folder / "source")
        subprocess.run([*PIP, "install", "-q", "--no-warn-conflicts", source], check=True)


def main() -> None:
    try:
        install()
    except subprocess.CalledProcessError:
        sys.exit("gensim could not be built: see pip's message above. It needs a C++ compiler.")
