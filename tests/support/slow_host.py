"""A job for the worker process, which has to be able to import it."""

import time

from support.sim import logged, play


def play_with_a_slow_host(folder):
    """A query that takes several times as long as Lua may, as the first ray on a huge map does."""

    def slow_answer(query):
        until = time.process_time() + 1
        while time.process_time() < until:
            pass
        return "answered"

    game = play(folder, "return { on_update = function() sdk.log(sdk.read_text('a')) end }")
    game.handlers["read_text"] = slow_answer
    game.run(1)
    return logged(game)
