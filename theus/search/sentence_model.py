"""Run a sentence model that lies in a folder: an ONNX file beside its `tokenizer.json`.

Invariant: it opens no connection, and a text's vector depends on no other text.
"""

import os
from functools import lru_cache
from hashlib import file_digest
from typing import Any, cast

import numpy as np
from msgspec import json
from xxhash import xxh3_128

from theus.errors import TheusError
from theus.store.postings.segment import Array

EXTRA = "pip install 'theus-index[semantic]'"
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
# The smallest first. These are the names that Transformers.js and Sentence Transformers give.
WEIGHTS = (
    *("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model_quint8_avx2.onnx"),
    *("onnx/model.onnx", "model.onnx"),
)
_MOST_TOKENS, _MOST_CHARACTERS = 256, 4000


class SentenceModel:
    def __init__(self, folder: str, weights: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # One thread is as quick for one text, and keeps the sums in one order.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(os.path.join(folder, TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._takes_first = False
        if os.path.isfile(pooling := os.path.join(folder, POOLING)):
            with open(pooling, "rb") as file:
                self._takes_first = bool(json.decode(file.read()).get("pooling_mode_cls_token"))
        with open(weights, "rb") as file:
            self.identity = file_digest(file, cast(Any, xxh3_128)).hexdigest()
        self.size = len(self.embed("a"))

    def embed(self, text: str) -> Array:
        """Its length is 1."""
        ids = np.array([self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if states.ndim > 1:
            states = states[0] if self._takes_first else states.mean(axis=0)
        vector: Array = states / (np.linalg.norm(states) or 1)
        return vector


def load_model(folder: str) -> SentenceModel:
    """The error says what is wrong with the folder, in words that follow its name."""
    paths = (os.path.join(folder, name) for name in WEIGHTS)
    if (weights := next(filter(os.path.isfile, paths), None)) is None:
        raise TheusError("has no ONNX file" if os.path.isdir(folder) else "is missing")
    return _loaded(folder, weights, os.stat(weights).st_mtime_ns)


@lru_cache(1)
def _loaded(folder: str, weights: str, _modified: int) -> SentenceModel:
    try:
        return SentenceModel(folder, weights)
    except ImportError:
        raise TheusError(f"needs an extra: {EXTRA}") from None
    except Exception as error:  # noqa: BLE001 (both libraries raise Exception itself)
        raise TheusError(f"is damaged ({' '.join(str(error).split()):.120})") from None
