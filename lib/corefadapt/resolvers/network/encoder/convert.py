"""Turn the lower layers of a RoBERTa checkpoint into an 8-bit CTranslate2 model.

CTranslate2's own converter needs PyTorch, which is many times the size of all else here.
"""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec
from safetensors import safe_open

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.arrays import FloatArray, IntArray

# Processors without VNNI add two products of an input (to 255) and a weight in 16 bits, and clip
# the sum without warning. With weights no larger than this it always fits.
_LARGEST_WEIGHT = 64
_LARGEST_EMBEDDING = 127


def convert(weights: Path, config: dict[str, Any], layers: int, folder: Path) -> None:
    """Write a model with the embeddings and the first `layers` layers."""
    encoder = specs.TransformerEncoderSpec(
        layers,
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    with safe_open(weights, "numpy") as file:
        names = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

        def tensor(name: str) -> FloatArray:
            if (kind := file.get_slice(names[name]).get_dtype()) not in ("F16", "F32", "F64"):
                raise CorefAdaptError(f"{weights}: the weights are {kind}; save them as float32")
            return file.get_tensor(names[name]).astype(np.float32)

        def set_linear(spec: common_spec.LinearSpec, *parts: str) -> None:
            weight = np.concatenate([tensor(f"{part}.weight") for part in parts])
            spec.weight, spec.weight_scale = _quantise(weight, _LARGEST_WEIGHT)
            spec.bias = np.concatenate([tensor(f"{part}.bias") for part in parts])

        def set_norm(spec: common_spec.LayerNormSpec, part: str) -> None:
            spec.gamma, spec.beta = (tensor(f"{part}.LayerNorm.{k}") for k in ("weight", "bias"))

        encoder.scale_embeddings = False
        words, table = encoder.embeddings[0], tensor("embeddings.word_embeddings.weight")
        words.weight, words.weight_scale = _quantise(table, _LARGEST_EMBEDDING)
        # RoBERTa numbers positions from just after its padding token, and has one token type.
        positions = tensor("embeddings.position_embeddings.weight")[config["pad_token_id"] + 1 :]
        token_type = tensor("embeddings.token_type_embeddings.weight")[0]
        encoder.position_encodings.encodings = positions + token_type
        set_norm(encoder.layernorm_embedding, "embeddings")
        for number, layer in enumerate(encoder.layer):
            own = f"encoder.layer.{number}"
            projections = (f"{own}.attention.self.{part}" for part in ("query", "key", "value"))
            set_linear(layer.self_attention.linear[0], *projections)
            set_linear(layer.self_attention.linear[1], f"{own}.attention.output.dense")
            set_norm(layer.self_attention.layer_norm, f"{own}.attention.output")
            set_linear(layer.ffn.linear_0, f"{own}.intermediate.dense")
            set_linear(layer.ffn.linear_1, f"{own}.output.dense")
            set_norm(layer.ffn.layer_norm, f"{own}.output")

    model = specs.TransformerEncoderModelSpec(encoder)
    # The runtime is given token numbers, but insists on a vocabulary.
    model.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    model.config.unk_token = model.config.bos_token = model.config.eos_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.save(str(folder))


def _quantise(weight: FloatArray, largest: int) -> tuple[IntArray, FloatArray]:
    """Each row as whole numbers no larger than `largest`, and what it was multiplied by."""
    scale = largest / np.maximum(np.abs(weight).max(axis=1), np.float32(1e-12))
    return np.rint(weight * scale[:, None]).astype(np.int8), scale
