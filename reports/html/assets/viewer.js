// The picture with its camera, HUD, tools and keys. The report and `skatemod play` both use it.

const TURN_PER_KEY = 0.1;

class Viewer {
  /** `onChoice` is called when the subject or the point of view has changed. */
  constructor(transport, onChoice) {
    Object.assign(this, { transport, onChoice, scene: new Scene(), subjects: [], peer: "0", usesPointer: true });
    this.camera = new Camera(byId("view"), () => this.setCamera(this.camera.mode === "game" ? "follow" : this.camera.mode));
    this.hud = new Hud(byId("hud"));
    byId("subject").addEventListener("change", ({ target }) => this.choose(this.subjects[target.selectedIndex]));
    byId("reset").addEventListener("click", () => this.resetCamera());
    byId("tools").addEventListener("change", ({ target }) => {
      if (target.name === "camera") this.setCamera(target.value);
      transport.redraw();
    });
    addEventListener("pointerdown", () => (this.usesPointer = true), true);
    addEventListener("keydown", ({ key }) => (this.usesPointer &&= key !== "Tab"), true);
    new ResizeObserver(() => {
      this.hud.fit(byId("stage"));
      transport.redraw();
    }).observe(byId("stage"));
    this.startRenderer();
  }

  startRenderer() {
    const canvas = byId("view"), gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) return this.explain("The picture needs WebGL 2, which is off in this browser.");
    const start = () => {
      this.renderer = new Renderer(gl);
      this.transport.redraw();
    };
    start();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", start);
  }

  /** Puts a sentence in place of the picture, or with "" takes it away. */
  explain(text) {
    Object.assign(byId("no-picture"), { hidden: !text, textContent: text });
  }

  /** Whether a key press belongs to the control that has the focus. One that was only clicked keeps none. */
  isForControl({ target, code }) {
    if (target.matches?.("input:is([type=text], [type=search], [type=number])")) return true;
    if (this.usesPointer || !target.closest?.("button, input, select, summary, a, #rows")) return false;
    if (target.matches("#scrub, select, .row")) return /^(Arrow(Up|Down)|Enter|Home|End)$/.test(code);
    return /^(Space|Enter)$/.test(code) || (target.matches("[type=radio], [type=range]") && /^(Arrow|Home|End)/.test(code));
  }

  /** What each key does to the camera. */
  cameraKeys() {
    const camera = this.camera, modes = [...byId("tools").querySelectorAll("[name=camera]:enabled")].map(({ value }) => value);
    return {
      KeyC: () => this.setCamera(modes[(modes.indexOf(camera.mode) + 1) % modes.length]),
      KeyF: () => camera.turnBy(TURN_PER_KEY, 0),
      KeyH: () => camera.turnBy(-TURN_PER_KEY, 0),
      KeyT: () => camera.turnBy(0, TURN_PER_KEY),
      KeyG: () => camera.turnBy(0, -TURN_PER_KEY),
      Minus: () => camera.zoomBy(1),
      Equal: () => camera.zoomBy(-1),
      Digit0: () => this.resetCamera(),
    };
  }

  /** `keys` are pairs of some keys' labels and what they do. The camera's are added. */
  nameKeys(keys, ...after) {
    const camera = [[["C"], "camera"], [["T", "F", "G", "H"], "or drag: turn"], [["−", "+"], "or scroll: zoom"], [["0"], "reset"], [[], "right-drag: pan"]];
    const entry = ([labels, text]) => element("span", "", ...labels.map((label) => element("kbd", "", label)), ` ${text}`);
    byId("legend").replaceChildren(...[...keys, ...camera, ...after].map(entry));
  }

  setCamera(mode) {
    this.camera.setMode(mode, this.transport.tick);
    byId("tools").querySelector(`[value=${mode}]`).checked = true;
    this.transport.redraw();
  }

  resetCamera() {
    this.camera.aimAt(this.camera.subject);
    this.transport.redraw();
  }

  /** A player's name, as their tag gives it. */
  nameOf(peer) {
    return this.scene.actors("tag").findLast((tag) => tag.peer === peer)?.name;
  }

  labelOf(subject) {
    const owner = this.nameOf(subject.peer);
    return !owner ? subject.name : isSkater(subject) ? owner : `${subject.name} (${owner})`;
  }

  offer(subjects) {
    this.subjects = subjects;
    byId("subject").replaceChildren(...subjects.map((subject) => element("option", "", this.labelOf(subject))));
  }

  choose(subject) {
    byId("subject").selectedIndex = this.subjects.indexOf(subject);
    this.camera.aimAt(subject);
    this.onChoice(subject);
    this.transport.redraw();
  }

  /** `hud` lists the HUD's elements. */
  show(tick, hud) {
    const switches = [...byId("layers").querySelectorAll("input")];
    const layers = Object.fromEntries(switches.map(({ name, checked }) => [name, checked]));
    const present = (layer) => this.scene.actors(layer).filter((node) => isShown(node, tick));
    const own = present("camera").find(({ peer }) => peer === this.peer);
    const view = this.camera.at(tick, own, present("ground").flatMap(({ meshes }) => meshes));
    const tags = this.renderer?.draw(this.scene.at(tick, view.target, this.peer), view, layers) ?? [];
    byId("tags").replaceChildren(...tags.map(({ node, tint, x, y }) => {
      const tag = element("span", "", node.name);
      Object.assign(tag.style, { left: `${100 * x}%`, top: `${100 * y}%`, borderColor: `color(srgb-linear ${tint.slice(0, 3).join(" ")})` });
      return tag;
    }));
    this.hud.show(layers.hud ? hud.filter(({ peer }) => peer === this.peer) : [], tick);
  }
}

/** An error or a finding, to lie over the picture. */
function problemCard({ title, detail, tone }, ...buttons) {
  return element("div", `problem ${tone}`, element("b", "", title), element("p", "", detail), ...buttons);
}

function showNotes(approximated, notes) {
  byId("notes").replaceChildren(...[["What this run only approximates", approximated], ["About the picture", notes]].flatMap(([title, texts]) =>
    texts.length ? [element("h2", "", title), element("ul", "", ...texts.map((text) => element("li", "", text)))] : []));
}
