import runpy

from support.shared import REPOSITORY


def test_the_generated_files_are_current():
    generated = runpy.run_path(str(REPOSITORY / "tools/regenerate.py"))["generated_files"]()

    stale = [
        name
        for name, text in generated.items()
        if (REPOSITORY / name).read_bytes() != text.encode()
    ]

    assert stale == [], "run: python tools/regenerate.py"
