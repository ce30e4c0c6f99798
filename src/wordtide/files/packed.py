"""Data squeezed into a page, for report/templates/packed.js to unpack."""

import base64
import json
import zlib
from typing import Any

import numpy as np

Packed = dict[str, str]


def packed(values: np.ndarray | bytes | list[Any] | dict[str, Any]) -> Packed:
    """An array, a file's bytes, or anything that JSON holds."""
    if isinstance(values, bytes):
        kind, data = "uint8", values
    elif isinstance(values, np.ndarray):
        if values.dtype.kind == "i":
            most = values.max(initial=0)
            values = values.astype(np.min_scalar_type(most) if most < 2**32 else np.float64)
        kind, data = values.dtype.name, values.tobytes()
    else:
        kind, data = (
            "text",
            json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"),
        )
    return {"type": kind, "data": base64.b64encode(zlib.compress(data, 1)).decode()}


def unpacked_texts(column: Packed) -> list[str]:
    """A list that was packed."""
    return json.loads(zlib.decompress(base64.b64decode(column["data"])))
