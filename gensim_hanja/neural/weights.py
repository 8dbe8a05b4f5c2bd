"""Save tensors with a JSON description, as safetensors: loading such a file runs no code."""

import json
import os
from collections.abc import Mapping
from typing import Any

import torch

from gensim_hanja._core.extras import require
from gensim_hanja._core.files import FilePath, open_binary, replacing

safetensors = require("safetensors", "torch")
safetensors_torch = require("safetensors.torch", "torch")

_DESCRIPTION = "description.json"


def save_weights(
    path: FilePath, kind: str, version: int, tensors: Mapping[str, torch.Tensor], **description: Any
) -> None:
    """Write atomically. `kind` names the class whose `load` reads the file."""
    text = json.dumps({"kind": kind, "format_version": version, **description}, ensure_ascii=False)
    stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    encoded = bytearray(text.encode("utf-8", "surrogatepass"))
    stored[_DESCRIPTION] = torch.frombuffer(encoded, dtype=torch.uint8)
    with replacing(path) as stream:
        stream.write(safetensors_torch.save(stored))


def load_weights(
    path: FilePath, kind: str, version: int
) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """The tensors and the description that `save_weights` wrote for this `kind` and `version`."""
    name = os.fspath(path)
    with open_binary(path) as stream:
        try:
            tensors = safetensors_torch.load(stream.read())
            description = json.loads(tensors.pop(_DESCRIPTION).numpy().tobytes())
        except (safetensors.SafetensorError, EOFError, KeyError, ValueError) as error:
            raise ValueError(
                f"{name} is truncated or not a saved {kind}. "
                "(Word vectors open with HanjaFastText.load or HanjaKeyedVectors.load.)"
            ) from error
    if (found := description.pop("kind")) != kind:
        raise ValueError(f"{name} holds a {found}, not a {kind}; open it with {found}.load")
    if (found := description.pop("format_version")) != version:
        raise ValueError(
            f"{name} has format {found}, and this version of gensim-hanja reads format {version}"
        )
    return tensors, description
