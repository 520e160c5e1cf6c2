"""Editing JSON in place."""

import pytest

from skatemod.base.json_edit import with_value


@pytest.mark.parametrize(
    ("text", "path", "written", "expected"),
    [
        (' {"a" : 1.0 , "b":"}"}', ["a"], "2", ' {"a" : 2 , "b":"}"}'),
        ('{"a":[1, [2, 3]]}', ["a", 1, 0], "9", '{"a":[1, [9, 3]]}'),
        ('{"a":1,"a":2}', ["a"], "3", '{"a":1,"a":3}'),
        ('{ "a" : 1 }', ["b"], "2", '{ "a" : 1, "b" : 2 }'),
        ('{\r\n\t"a": 1\r\n}', ["b"], "[\n]", '{\r\n\t"a": 1,\r\n\t"b": [\r\n\t]\r\n}'),
        ('{\n  "a": { }\n}', ["a", "b"], "1", '{\n  "a": {\n    "b": 1\n  }\n}'),
    ],
)
def test_only_the_value_changes(text, path, written, expected):
    assert with_value(text, path, written) == expected
