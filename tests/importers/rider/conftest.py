import pytest

from skatemod.importers.rider.choices import ClipEdit
from skatemod.importers.rider.run import import_rider
from skatemod.templates.scaffold import create_mod
from support.characters import clip_of


@pytest.fixture
def kart(tmp_path):
    create_mod(tmp_path / "my kärt", "kart")
    return tmp_path / "my kärt"


@pytest.fixture
def imported(kart, tmp_path):
    """Import a character into the kart, and give the clip's joints. Keywords are `ClipEdit`'s."""

    def run(character, slot="enter", reference=None, **edit):
        source = character.save(tmp_path / "source.glb")
        reference = reference and reference.save(tmp_path / "skater.glb")
        run.result = import_rider(
            source, kart, slot=slot, reference=reference, edit=ClipEdit(**edit), force=True
        )
        assert run.result.check.ok(True)
        return clip_of(kart, slot)

    return run
