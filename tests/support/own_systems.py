"""A game whose mods run whatever Lua a test hands them."""

from skatemod.sim.inspection.expressions import evaluate
from skatemod.sim.systems.api2.presentation.audio import Audio
from support.mods import write_mod
from support.sim import logged, play_mods

_MOD = """
return {
  on_update = function()
    local now = job
    job = nil
    if now then now() end
    if each_frame then each_frame() end
  end,
}"""

_SET_JOB = b"local runtime, lua = ... runtime.env.job = assert(load(lua, '=job', 't', runtime.env))"


class Playing:
    """One mod for each letter of `mods`. A global function `each_frame` runs in `on_update`."""

    def __init__(self, folder, build, mods="a", files=None, **options):
        folders = [write_mod(folder / id, _MOD, files=files, id=id) for id in mods]
        self.game = play_mods(folders, build, **options)
        self.audio = self.game.system(Audio)
        self.game.step()

    def do(self, lua, mod="a"):
        """Run it in the mod's next `on_update`, and then a tick in which its results show."""
        # A mod has no `load`, so the code is compiled for it from outside its sandbox.
        sandbox = self.game.mods[mod].sandbox
        sandbox._run_code(_SET_JOB, sandbox._runtime, lua.encode())
        self.game.run(2)
        assert not self.game.journal.errors

    def read(self, expression, mod="a"):
        return evaluate(self.game, mod, f"tostring(({expression}))").value

    def request(self, *commands, mod="a"):
        """Each raw command's error, or None, when all are sent in one frame."""
        self.do(" ".join(f'sdk.commands.request("r", {each})' for each in commands), mod)
        return [receipt.error for receipt in self.game.journal.receipts[-len(commands) :]]

    def held(self, section, mod="a"):
        return self.game.describe(mod).get(section, {})

    def events(self):
        """The events so far, each as its name and its other fields."""
        entries = (entry.to_dict() for entry in self.game.journal.events)
        return [
            (e["name"], {k: v for k, v in e.items() if k not in ("name", "tick")}) for e in entries
        ]

    @property
    def log(self):
        return logged(self.game)

    def change_map(self, name="flat"):
        self.game.change_map(name)
        self.game.run(2)

    def jump(self):
        self.game.input.hold("Space")
        self.game.step()
        self.game.input.release("Space")
        self.game.run(70)
