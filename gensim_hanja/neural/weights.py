"""Exchange the tensors in a network's or optimizer's state for arrays, which files hold."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch


def as_arrays(state: Any) -> Any:
    return _converted(state, torch.Tensor, lambda tensor: tensor.detach().cpu().numpy())


def as_tensors(state: Any) -> Any:
    return _converted(state, np.ndarray, torch.tensor)


def _converted(value: Any, kind: type, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _converted(item, kind, convert) for key, item in value.items()}
    if isinstance(value, list):
        return [_converted(item, kind, convert) for item in value]
    return convert(value) if isinstance(value, kind) else value
