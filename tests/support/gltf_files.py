"""glTF and GLB files built in code, independently of the importer's own writer."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def image_bytes(form="PNG", colour=(200, 40, 40), size=(8, 8), **options):
    stream = io.BytesIO()
    Image.new("RGBA" if len(colour) == 4 else "RGB", size, colour).save(stream, form, **options)
    return stream.getvalue()


class GltfFile:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.binary = bytearray()

    @classmethod
    def parse(cls, data):
        file = cls()
        size = struct.unpack_from("<I", data, 12)[0]
        file.json, file.binary = json.loads(data[20 : 20 + size]), bytearray(data[28 + size :])
        return file

    def add(self, table, **entry):
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data, **fields):
        offset = len(self.binary)
        self.binary += data + b"\0" * (-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, rows, dtype="f4", **fields):
        rows = np.asarray(rows).astype(dtype).reshape(len(rows), -1)
        layout = {"componentType": _COMPONENTS[dtype], "type": _TYPES[rows.shape[1]]}
        view = self.view(rows.tobytes())
        return self.add("accessors", bufferView=view, count=len(rows), **layout, **fields)

    def mesh(self, shape, material=None, **attributes):
        vertices, triangles = shape
        attributes = {
            name: self.accessor(v) for name, v in {"POSITION": vertices, **attributes}.items()
        }
        primitive = {"attributes": attributes, "indices": self.accessor(np.ravel(triangles), "u4")}
        if material is not None:
            primitive["material"] = material
        return self.add("meshes", primitives=[primitive])

    def node(self, parent=None, **fields):
        index = self.add("nodes", **fields)
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def texture(self, data=None, uri=None, **fields):
        source = self.add("images", **({"uri": uri} if uri else {"bufferView": self.view(data)}))
        return {"index": self.add("textures", source=source, **fields)}

    def view_bytes(self, index):
        view = self.json["bufferViews"][index]
        return bytes(self.binary[view.get("byteOffset", 0) :][: view["byteLength"]])

    def rows(self, index):
        """An accessor whose data is packed tightly."""
        accessor = self.json["accessors"][index]
        dtype = next(k for k, v in _COMPONENTS.items() if v == accessor["componentType"])
        data = self.view_bytes(accessor["bufferView"])
        return np.frombuffer(data, dtype).reshape(accessor["count"], -1)

    def images(self):
        return [self.view_bytes(image["bufferView"]) for image in self.json.get("images", [])]

    def glb(self):
        document = {"buffers": [{"byteLength": len(self.binary)}], **self.json}
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def text(self, uri=None):
        """As a .gltf, with the buffer at `uri` or inline."""
        uri = (
            uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        )
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.binary)}]})

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.glb())
        return path
