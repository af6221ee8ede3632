"""A small glTF model, written by hand."""

import base64
import json
import struct

import numpy as np

# A red pyramid in millimetres, far from its origin.
CORNERS = np.float32([(-1, 0, 1), (1, 0, 1), (0, 0, -1), (0, 4, 0)]) * 500 + 9000
PLACES = CORNERS[[0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1]].tobytes()
MODEL = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "name": "pyramid"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.02, 0.02, 1], "metallicFactor": 0}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": len(PLACES)}],
}


def as_gltf(**changes):
    uri = f"data:application/octet-stream;base64,{base64.b64encode(PLACES).decode()}"
    return json.dumps(MODEL | {"buffers": [{"byteLength": len(PLACES), "uri": uri}]} | changes).encode()


def as_glb():
    text = json.dumps(MODEL | {"buffers": [{"byteLength": len(PLACES)}]}).encode()
    parts = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", PLACES)
    chunks = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in parts)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
