"""Decoding text files."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skatemod.base.source import Source
from skatemod.base.text import decode_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
TEXTS = ["{}", "x=1", '#!lua\r\nreturn "café “€”"', "t={" + "1.5*a.b+#c;" * 99 + "} -- é"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_any_editors_encoding_gives_the_same_text(text, encoding):
    assert decode_text(text.encode(encoding)).text == text


@settings(max_examples=300, derandomize=True, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_plain_utf8_is_never_taken_for_anything_else(text):
    source = Source.decode("a", text.encode())

    assert (source.text, source.saved_as) == (text, None)


@pytest.mark.parametrize("text", ["-- Привет".encode("cp1251"), "-- 世界、".encode("cp932")])
def test_another_code_page_is_read_and_its_first_invalid_byte_is_found(text):
    source = Source.decode("a", text + b"\nreturn {}")

    assert (source.line(2), source.first_guess) == ("return {}", 3)
