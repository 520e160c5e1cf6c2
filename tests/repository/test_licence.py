import re

from support.shared import REPOSITORY


def test_the_notice_names_only_files_that_exist():
    notice = (REPOSITORY / "NOTICE").read_text(encoding="utf-8")
    named = re.findall(r"^  (\S+)", notice, re.MULTILINE)

    assert "templates/files/" in named
    assert [path for path in named if not (REPOSITORY / path).exists()] == []
