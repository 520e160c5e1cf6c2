"""`{}` is an empty list, and mod.json may have `enabled_by_default`."""

from ...family import Family

FAMILY = Family(empty_tables_are_lists=True)
