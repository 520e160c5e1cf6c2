import pytest

from support.play import Play


@pytest.fixture
def start(tmp_path):
    """Start `play` on some mods, with a tab for each player."""
    started = []

    def begin(*mods, **options):
        started.append(Play(mods, tmp_path / f"store{len(started)}", **options))
        return started[-1]

    yield begin
    for play in started:
        play.loop.close()
