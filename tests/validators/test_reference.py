"""The rules' documentation."""

from skatemod.game import limits
from skatemod.validators.catalog import all_codes
from support.shared import REPOSITORY


def test_every_size_limit_is_on_its_page():
    page = (REPOSITORY / "docs" / "limits.md").read_text(encoding="utf-8")
    values = {name: value for name, value in vars(limits).items() if "_" in name and name.isupper()}
    values = {name: value for name, value in values.items() if not name.startswith(("MIN", "MAX"))}

    for name, value in values.items():
        assert (limits.size_text(value) if name.endswith("BYTES") else f"{value:,}") in page, name


def test_explain(cli):
    assert cli("explain", "file-case").out.startswith("file-case (error)\n\nA path differs")
    listed = cli("explain").out
    assert all(rule in listed for rule in all_codes())
    outcome = cli("explain", "file-cas")
    assert outcome.code == 2
    assert "did you mean `file-case`?" in outcome.err
