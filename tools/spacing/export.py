"""Write a trained spacing network as the 8-bit ONNX graph and the vocabulary that are shipped.

ONNX Runtime's 8-bit LSTM scales its input and its state by their range over the whole batch, so a
line's result would depend on its neighbours. Constant columns and saturated units pin both ranges.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from gensim_hanja._core.files import replacing
from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.segment.crf import IMPOSSIBLE
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.segmenter import Segmenter
from gensim_hanja.segment.spacing_model import DATA, FORMAT_VERSION, GRAPH_FILE, VOCABULARY_FILE

# Seven bits: processors without VNNI sum pairs of products in 16 bits, which eight would overflow.
LARGEST_WEIGHT = 63
ONNX_GATE_ORDER = [0, 3, 1, 2]
# Biases of the input, output, forget and cell gates that drive two units to -1 and +1.
PINNED_BIASES = np.array([[20, 20], [20, 20], [20, 20], [-20, 20]])
N_PINNED = 2
# Attention shrinks the word vectors; this spreads them over the 8-bit range again.
SUMMARY_GAIN = 2


class Graph:
    """Collects nodes, storing each array among their inputs as a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        output = f"{operator.lower()}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._store(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def reshape(self, value: str, *shape: int) -> str:
        """Reshape what follows the time and batch axes."""
        return self("Reshape", value, np.array([0, 0, *shape]))

    def _store(self, value: np.ndarray) -> str:
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self.constants.append(numpy_helper.from_array(value, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def quantised_table(table: torch.nn.Embedding) -> tuple[np.ndarray, float]:
    values = table.weight.numpy()
    step = float(np.quantile(np.abs(values), 0.9999)) / 127
    return np.clip(np.rint(values / step), -127, 127).astype(np.int8), step


def quantised_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(direction, gates, inputs) as the operator's weights, scales and zero points."""
    scales = np.maximum(np.abs(weights).max(2), 1e-9) / LARGEST_WEIGHT
    values = np.rint(weights / scales[..., None]).astype(np.int8).transpose(0, 2, 1)
    return values, scales, np.zeros(scales.shape, np.int8)


def padded(weights: np.ndarray, n_groups: int = 1) -> np.ndarray:
    """Add zero weights for the pinned columns that end each group of the last axis."""
    groups = weights.reshape(*weights.shape[:-1], n_groups, -1)
    zeros = np.zeros((*groups.shape[:-1], N_PINNED))
    return np.concatenate([groups, zeros], -1).reshape(*weights.shape[:-1], -1)


def gates(layer: BiLSTM, name: str) -> np.ndarray:
    """A parameter of both directions as (2, gates, inputs), with the pinned units added."""
    both = np.stack([getattr(side[0], name).numpy() for side in (layer.forwards, layer.backwards)])
    by_gate = both.reshape(2, 4, both.shape[1] // 4, -1)[:, ONNX_GATE_ORDER]
    return np.pad(by_gate, [(0, 0), (0, 0), (0, N_PINNED), (0, 0)]).reshape(2, -1, by_gate.shape[3])


def add_lstm(graph: Graph, layer: BiLSTM, inputs: str, input_weights: np.ndarray) -> str:
    bias = (gates(layer, "bias_ih_l0") + gates(layer, "bias_hh_l0")).reshape(2, 4, -1)
    bias[:, :, -N_PINNED:] = PINNED_BIASES
    biases = np.concatenate([bias, np.zeros_like(bias)], 1).reshape(2, -1)
    weights, *scaling = quantised_weights(input_weights)
    recurrent, *recurrent_scaling = quantised_weights(padded(gates(layer, "weight_hh_l0")))
    states = graph(
        "DynamicQuantizeLSTM",
        *(inputs, weights, recurrent, biases, "lengths", "", "", "", *scaling, *recurrent_scaling),
        domain="com.microsoft",
        direction="bidirectional",
        hidden_size=bias.shape[2],
    )
    return graph.reshape(graph("Transpose", states, perm=[0, 2, 1, 3]), -1)


def add_attention(graph: Graph, network: Network, states: str) -> tuple[str, float]:
    """The WCON summary, from -1 to 1, and the value that 1 stands for."""
    table, step = quantised_table(network.words)
    vectors = graph("Cast", graph("Gather", table, "words"), to=TensorProto.FLOAT)
    query = graph("MatMul", states, step * padded(network.query.weight.numpy(), 2).T)
    affinity = graph.reshape(graph("MatMul", vectors, graph.reshape(query, -1, 1)), -1)
    is_empty = graph("Cast", graph("Equal", "words", np.array(0, np.int32)), to=TensorProto.FLOAT)
    affinity = graph("Add", affinity, graph("Mul", is_empty, np.array(IMPOSSIBLE)))
    weights = graph("Mul", graph("Softmax", affinity), np.array(SUMMARY_GAIN / 127))
    summary = graph.reshape(graph("Mul", vectors, graph.reshape(weights, -1, 1)), -1)
    return graph("Clip", summary, np.array(-1.0), np.array(1.0)), step * 127 / SUMMARY_GAIN


def build_model(network: Network) -> onnx.ModelProto:
    graph = Graph()
    table, step = quantised_table(network.characters)
    table = np.hstack([table, np.tile(np.array([-128, 127], np.int8), (len(table), 1))])
    vectors = graph("Cast", graph("Gather", table, "characters"), to=TensorProto.FLOAT)
    inputs = graph.reshape(vectors, -1)
    weights = padded(gates(network.encoder, "weight_ih_l0"), 3 if network.settings.bigrams else 1)
    states = add_lstm(graph, network.encoder, inputs, step * weights)

    summary, unit = add_attention(graph, network, states)
    pinned = graph("Slice", inputs, *np.array([[-N_PINNED], [1 << 30], [2]]))
    inputs = graph("Concat", states, summary, graph("Sign", pinned), axis=2)
    state_size = 2 * network.settings.hidden_size
    of_states, of_words = np.split(gates(network.mixer, "weight_ih_l0"), [state_size], 2)
    weights = np.concatenate([padded(of_states, 2), padded(unit * of_words)], 2)
    states = add_lstm(graph, network.mixer, inputs, weights)

    scores = graph("MatMul", states, padded(network.output.weight.numpy(), 2).T)
    graph("Add", scores, network.output.bias.numpy())
    graph.nodes[-1].output[0] = "scores"
    describe = helper.make_tensor_value_info
    signature = [
        describe("characters", TensorProto.INT32, ["time", "batch", "character_slots"]),
        describe("words", TensorProto.INT32, ["time", "batch", "word_slots"]),
        describe("lengths", TensorProto.INT32, ["batch"]),
    ]
    result = describe("scores", TensorProto.FLOAT, ["time", "batch", 4])
    return helper.make_model(
        helper.make_graph(graph.nodes, "korean_spacing", signature, [result], graph.constants),
        producer_name="gensim-hanja",
        model_version=FORMAT_VERSION,
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
    )


def export(segmenter: Segmenter, folder: Path) -> None:
    settings, network = segmenter.settings, segmenter.network.cpu().requires_grad_(False)
    if (settings.variant, settings.layers, settings.scripts) != ("wcon", 1, False):
        raise ValueError("only a WCON network as train.py makes it can be exported")
    vocabulary = {
        "format_version": FORMAT_VERSION,
        "transitions": network.transitions.tolist(),
        "lexicons": segmenter.vocabulary.to_json(),
    }
    with replacing(folder / GRAPH_FILE) as stream:
        stream.write(build_model(network).SerializeToString())
    with replacing(folder / VOCABULARY_FILE) as stream:
        stream.write(json.dumps(vocabulary, ensure_ascii=False).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("segmenter", type=Path, help="file that train.py wrote")
    parser.add_argument("folder", type=Path, nargs="?", default=DATA)
    args = parser.parse_args()
    export(Segmenter.load(args.segmenter), args.folder)


if __name__ == "__main__":
    main()
