"""Build for Arm and for Windows, and run the loop's tests there under qemu-user and Wine.

python tools/platforms.py [arm] [windows], on x86-64 Linux, after the package was built in place.
docs/architecture.md lists the programs that it needs.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "gensim_hanja/_core"
PYTHON = "3.13"  # The newest for which gensim has wheels.
CLANG = os.environ.get("CLANG", "clang")
TESTS = [f"tests/vectors/test_{name}.py" for name in ("loop", "narrow_rows", "fuzz")]


@dataclass(frozen=True)
class Platform:
    """In the commands, {python} is the folder of that platform's Python."""

    conda: str
    wheels: list[str]
    compiler: list[str]
    suffix: str
    interpreter: list[str]
    msvc_target: list[str]
    environment: dict[str, str]


PLATFORMS = {
    "arm": Platform(
        conda="linux-aarch64",
        wheels=[f"manylinux_2_{minor}_aarch64" for minor in (17, 24, 27, 28)],
        compiler=["aarch64-linux-gnu-gcc", "-fPIC", f"-I{{python}}/include/python{PYTHON}"],
        suffix=".so",
        # With SVE, NumPy's own matrix products go wrong under qemu 7.
        interpreter=["qemu-aarch64", "-cpu", "neoverse-n1", "{python}/bin/python"],
        msvc_target=["--target=aarch64-pc-windows-msvc"],
        environment={"LD_LIBRARY_PATH": "{python}/lib", "QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu"},
    ),
    # Not MinGW's GCC, which misaligns the stack for AVX.
    "windows": Platform(
        conda="win-64",
        wheels=["win_amd64"],
        compiler=[
            *(CLANG, "--target=x86_64-w64-mingw32", "-static-libgcc"),
            *("-I{python}/include", f"{{python}}/python{PYTHON.replace('.', '')}.dll"),
        ],
        suffix=".pyd",
        interpreter=["wine", "{python}/python.exe"],
        msvc_target=["--target=x86_64-pc-windows-msvc", "-march=skylake-avx512"],
        environment={
            "WINEPREFIX": "{python}/../wine",
            "WINEPATH": "{python}/Library/bin",
            "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Wine's own lacks functions that NumPy calls.
            "WINEDEBUG": "-all",
        },
    ),
}


def run(*command: object, **options: object) -> None:
    subprocess.run(list(map(str, command)), check=True, **options)


def install(platform: Platform, python: Path, site: Path) -> None:
    """Python from conda-forge, and the libraries' wheels from PyPI."""
    if not python.exists():
        options = ["-q", "-y", "--no-pyc", "-c", "conda-forge", "--platform", platform.conda]
        run("micromamba", "create", *options, "-p", python, f"python={PYTHON}")
        (python / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # It is optional, and crashes Wine 8.
    if not site.exists():
        needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        options = ["-q", "--no-compile", "--only-binary=:all:", f"--python-version={PYTHON}"]
        options += ["--no-warn-conflicts", *(f"--platform={tag}" for tag in platform.wheels)]
        libraries = [*needs["dependencies"], "pytest", "colorama"]
        run(sys.executable, "-m", "pip", "install", *options, "--target", site, *libraries)


def build(platform: Platform, python: Path, site: Path) -> None:
    """From the C files that Cython wrote for this machine, which suit any."""
    left_out = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(
        ROOT / "gensim_hanja", site / "gensim_hanja", ignore=left_out, dirs_exist_ok=True
    )
    compiler, *options = (part.format(python=python) for part in platform.compiler)

    def compile_module(source: Path) -> None:
        module = source.relative_to(ROOT)
        generated = ROOT / "build/cython" / module.with_suffix(".c")
        output = site / module.with_suffix(platform.suffix)
        run(compiler, "-O2", "-shared", f"-I{HEADERS}", generated, *options, "-o", output)

    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        list(pool.map(compile_module, (ROOT / "gensim_hanja").rglob("*.pyx")))


def compile_as_msvc(platform: Platform) -> None:
    """Clang, posing as MSVC, takes the headers' branches that are written for that compiler."""
    options = ["-U__clang__", "-ffreestanding", "-Wall", "-Werror", "-Wno-unused-function"]
    source = HEADERS / "simd_builds.h"
    run(CLANG, *platform.msvc_target, *options, "-c", "-xc", source, "-o", os.devnull)


def run_tests(platform: Platform, python: Path, site: Path) -> None:
    interpreter = [part.format(python=python) for part in platform.interpreter]
    settings = {name: value.format(python=python) for name, value in platform.environment.items()}
    environment = os.environ | settings | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
    tests = [os.path.relpath(ROOT / test, site) for test in TESTS]
    for arguments in (
        ["-c", "import gensim_hanja.isa as isa; print('on', *isa.AVAILABLE_ISAS)"],
        ["-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
    ):
        # Python imports from the folder that it starts in. Under Wine, its streams must be pipes.
        pipes = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run([*interpreter, *arguments], cwd=site, env=environment, **pipes)
        print(done.stdout.decode(errors="replace"), end="", flush=True)
        done.check_returncode()


def main(names: list[str]) -> None:
    if unknown := set(names) - PLATFORMS.keys():
        sys.exit(f"unknown platform {unknown.pop()!r}; choose from {', '.join(PLATFORMS)}")
    for name in names or PLATFORMS:
        print(name, flush=True)
        folders = [ROOT / "build/platforms" / name / folder for folder in ("python", "site")]
        compile_as_msvc(PLATFORMS[name])
        for step in (install, build, run_tests):
            step(PLATFORMS[name], *folders)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is missing; docs/architecture.md says what this needs.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed: see its message above.")
