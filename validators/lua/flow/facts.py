"""What is known about a file as a whole: who calls what, and which tables are changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ..syntax.nodes import Call, Constructor, Function, Store


@dataclass
class Facts:
    """Under `stores`, the key None stands for keys that are computed.

    `reshaped` tables gain or lose entries through a standard function, or have a metatable.
    `loose_keys` are assigned in tables that could not be traced, so they may be in any table.
    `game_keys` are assigned in tables from the game. `shared_calls` lead to several functions.
    `origins` has the calls that made each table that a store goes to, from the innermost.
    `arguments` has the description of what the game passes to each callback.
    """

    callers: dict[Function, list[Call]] = field(default_factory=lambda: defaultdict(list))
    stores: dict[Constructor, dict[Any, list[Store]]] = field(default_factory=dict)
    reshaped: set[Constructor] = field(default_factory=set)
    loose_keys: set[Any] = field(default_factory=set)
    origins: dict[Store, set[tuple[Call, ...]]] = field(default_factory=dict)
    game_keys: set[Any] = field(default_factory=set)
    metatables: dict[Constructor, list[Call]] = field(default_factory=dict)
    shared_calls: set[Call] = field(default_factory=set)
    added_builtins: set[str] = field(default_factory=set)
    arguments: dict[Function, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def is_open(self, table: Constructor) -> bool:
        """Whether the table may hold keys that are written nowhere."""
        return not table.complete or table in self.reshaped or None in self.stores.get(table, ())
