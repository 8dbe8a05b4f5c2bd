"""Choose where, and at what precision, a network runs."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_CPU = torch.device("cpu")
_GENERATORS = threading.RLock()  # The whole process shares torch's, so seeded threads take turns.


def choose_device(name: str | torch.device | None = None) -> torch.device:
    """The named device; by default a CUDA GPU when there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # Each backend has its own.
        raise ValueError(f"device {name!r} is not available: {error}") from None


def device_of(network: torch.nn.Module) -> torch.device:
    return next(network.parameters()).device


def has_fast_precision(device: torch.device) -> bool:
    """Whether this is a CPU with instructions for bfloat16; emulation would be slower."""
    is_native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return device.type == "cpu" and is_native()


def fast_precision(device: torch.device) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_fast_precision(device))


@contextmanager
def one_thread() -> Iterator[None]:
    """Run each of torch's operations on one thread, unless OMP_NUM_THREADS asks for more.

    Its threads spin while they wait for each other at every step of an LSTM, so they all but stop
    when any other program wants one of the cores.
    """
    before = torch.get_num_threads()
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int, device: torch.device = _CPU) -> Iterator[None]:
    """Seed the CPU and `device` inside the block, and leave the caller's random state as it was."""
    others = [] if device.type == "cpu" else [device]
    with _GENERATORS, torch.random.fork_rng(others, device_type=device.type), one_thread():
        torch.default_generator.manual_seed(seed)
        for other in others:
            state = torch.Generator(other).manual_seed(seed).get_state()
            torch.get_device_module(other).set_rng_state(state, other)
        yield
