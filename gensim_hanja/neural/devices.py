"""Choose where, and at what precision, a network runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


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


def fast_precision(device: torch.device) -> torch.autocast:
    """Compute in bfloat16 on a CPU with instructions for it; emulation would be slower."""
    is_native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and is_native())


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch inside the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield
