"""Packs the VS Code extension that registers the debug adapter."""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

from ...project.outputs import OutputKind, marked

_FOLDER = Path(__file__).with_name("vscode")
_MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{version}" Publisher="{publisher}"/>
    <DisplayName>{displayName}</DisplayName>
    <Description xml:space="preserve">{description}</Description>
  </Metadata>
  <Installation>
    <InstallationTarget Id="Microsoft.VisualStudio.Code"/>
  </Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
"""  # noqa: E501
_CONTENT_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""
EXTENSION = OutputKind("VS Code extension", marked(b'Id="skatemod-debug"'), (".vsix",))


def extension_package() -> bytes:
    """The extension as a VSIX file, which is a ZIP. Its version is skatemod's."""
    package = json.loads((_FOLDER / "package.json").read_bytes()) | {"version": version("skatemod")}
    files = {
        "extension.vsixmanifest": _MANIFEST.format(**package),
        "[Content_Types].xml": _CONTENT_TYPES,
        "extension/package.json": json.dumps(package, indent=2),
        "extension/extension.js": (_FOLDER / "extension.js").read_bytes(),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()
