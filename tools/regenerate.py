"""Write every generated file of this checkout again: `python tools/regenerate.py`."""

from pathlib import Path

from skatemod.game.sdk.writers import reference as sdk
from skatemod.reports.check import reference as codes
from skatemod.testing import reference as tests

REPOSITORY = Path(__file__).resolve().parents[1]


def generated_files() -> dict[str, str]:
    """The text of each, by its path in the repository."""
    return {
        "docs/rules.md": codes.reference_page(),
        "docs/sdk-api1.md": sdk.reference_page(1),
        "docs/sdk-api2.md": sdk.reference_page(2),
        "docs/test-api.md": tests.reference_page(),
        "project/generated/tests.lua": tests.lua_annotations(),
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        path = REPOSITORY / name
        if not path.exists() or path.read_bytes() != text.encode():
            path.write_bytes(text.encode())
            print(f"wrote {name}")
