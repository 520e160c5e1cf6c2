"""The rules' documentation."""

import re

from skatemod.game import limits
from skatemod.reports.check.reference import reference_page
from skatemod.validators.catalog import all_rules
from support.shared import REPOSITORY


def text_of(*folders):
    files = (file for folder in folders for file in (REPOSITORY / folder).rglob("*.py"))
    return "".join(file.read_text(encoding="utf-8") for file in files)


def test_the_reference_is_current():
    page = (REPOSITORY / "docs" / "rules.md").read_text(encoding="utf-8")

    assert page == reference_page(), "python -m skatemod.reports.check.reference > docs/rules.md"


def test_no_rule_is_without_a_test():
    folders = ("validators", "game", "project", "repository")
    tests = text_of(*(f"tests/{folder}" for folder in folders))
    expected = set(re.findall(r'"(?:(?:error|warning|note) )?([a-z0-9-]+)[?:"]', tests))

    assert [rule.code for rule in all_rules() if rule.code not in expected] == []


def test_every_code_that_a_reader_reports_is_a_rule():
    reporting = r'\b(?:Problem|refuse_file|refuse|report|slip|problems|yield)\W+"([a-z0-9-]+)",'
    codes = set(re.findall(reporting, text_of("game", "project")))

    assert "zip-damaged" in codes
    assert codes - {rule.code for rule in all_rules()} == set()


def test_every_size_limit_is_on_its_page():
    page = (REPOSITORY / "docs" / "limits.md").read_text(encoding="utf-8")
    values = {name: value for name, value in vars(limits).items() if "_" in name and name.isupper()}

    for name, value in values.items():
        assert (limits.size_text(value) if name.endswith("BYTES") else f"{value:,}") in page, name


def test_explain(cli):
    assert cli("explain", "file-case").out.startswith("file-case (error)\n\nA path differs")
    listed = cli("explain").out
    assert all(rule.code in listed for rule in all_rules())
    outcome = cli("explain", "file-cas")
    assert outcome.code == 2
    assert "did you mean `file-case`?" in outcome.err
