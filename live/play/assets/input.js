// The keyboard and the gamepad, under the names that the game gives them.

const KEY_NAMES = { MetaLeft: "SuperLeft", MetaRight: "SuperRight" };
/** By their place in the browser's standard layout. */
const PAD_BUTTONS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "Up", "Down", "Left", "Right"];
const PAD_AXES = [["LeftX", 1], ["LeftY", -1], ["RightX", 1], ["RightY", -1]];
const PAD_POLL_MS = 8;

class PlayerInput {
  constructor(send) {
    Object.assign(this, { send, levels: new Map(), hasPad: false });
    addEventListener("keyup", ({ code }) => this.change({ [KEY_NAMES[code] ?? code]: 0 }), true);
    // No key-up arrives while another window has the focus.
    addEventListener("blur", () => this.change(Object.fromEntries([...this.levels.keys()].map((name) => [name, 0]))));
    setInterval(() => this.readPad(), PAD_POLL_MS);
  }

  press(code) {
    this.change({ [KEY_NAMES[code] ?? code]: 1 });
  }

  change(levels) {
    const changes = Object.entries(levels).filter(([name, level]) => level !== (this.levels.get(name) ?? 0));
    for (const [name, level] of changes) this.levels.set(name, level);
    if (changes.length) this.send("inputs", { changes: Object.fromEntries(changes) });
  }

  /** The pad belongs to the tab that has the focus. */
  readPad() {
    const pads = [...(navigator.getGamepads?.() ?? [])].filter(Boolean);
    const found = pads.find(({ mapping }) => mapping === "standard") ?? pads[0], pad = document.hasFocus() ? found : undefined;
    const rounded = (level = 0) => Math.round(100 * clamp(level, -1, 1)) / 100 || 0;
    const level = (name, state) => (/T$/.test(name) ? rounded(state?.value) : Number(Boolean(state?.pressed)));
    this.hasPad = Boolean(found);
    this.change(Object.fromEntries([
      ...PAD_BUTTONS.map((name, i) => [`Pad${name}`, level(name, pad?.buttons[i])]),
      ...PAD_AXES.map(([name, sign], i) => [`Pad${name}`, rounded(sign * (pad?.axes[i] ?? 0))]),
    ]));
  }
}
