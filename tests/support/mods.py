"""Small mods written into a temporary folder."""

import json


def write_mod(folder, lua="return {}", *, api=2, files=None, **manifest):
    """Write a mod and return its folder. A value in `files` is bytes, text or JSON data."""
    manifest = {
        "id": "demo",
        "api": api,
        "name": "Demo",
        "version": "1.0.0",
        "author": "",
        "description": "",
        "entry": "main.lua",
        **manifest,
    }
    for name, content in {"mod.json": manifest, "main.lua": lua, **(files or {})}.items():
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
