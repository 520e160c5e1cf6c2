// Puts the page together.

class Page {
  constructor(report, images) {
    this.report = report;
    this.transport = new Transport(report.ticksPerSecond, (tick) => this.show(tick));
    this.camera = new Camera(byId("view"), () => this.transport.redraw());
    this.hud = new Hud(byId("hud"), report.run.hud ?? []);
    this.lists = new Lists(report.lists, (tick) => this.goToRun(tick));
    this.trials = new TrialCards(report.trials, (trial) => this.playTrial(trial));
    this.startRenderer(images);
    this.open(report.run);
    const firstError = report.lists.find(({ name }) => name === "errors").rows[0];
    // A mod that stops takes its things with it, so show the tick before.
    this.transport.seek(firstError ? firstError[0] - 1 : report.failure ? report.run.ticks : 0);

    byId("back").addEventListener("click", () => this.goToRun(this.lists.tick));
    byId("subject").addEventListener("change", (event) => this.choose(this.scene.subjects[event.target.selectedIndex]));
    byId("tools").addEventListener("change", ({ target }) => {
      if (target.name === "camera") this.camera.setFollows(target.value === "follow", this.transport.tick);
      this.transport.redraw();
    });
    new ResizeObserver(() => this.layOut()).observe(byId("stage"));
  }

  startRenderer(images) {
    const canvas = byId("view"), gl = canvas.getContext("webgl2", { alpha: false });
    const recorded = this.report.run.nodes.length > 0;
    const start = () => {
      this.renderer = new Renderer(gl, this.report, images);
      this.transport.redraw();
    };
    if (gl && recorded) {
      start();
      canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
      canvas.addEventListener("webglcontextrestored", start);
    } else {
      byId("no-picture").hidden = false;
      byId("no-picture").textContent = recorded ? "The 3D replay needs WebGL 2, which is off in this browser." : "The run never began, so there is no replay.";
    }
  }

  open(recording) {
    this.recording = recording;
    this.scene = new Scene(recording);
    this.transport.load(recording.ticks);
    byId("back").hidden = recording === this.report.run;
    byId("back").textContent = `Trial ${recording.name} · back to the run`;
    byId("subject").replaceChildren(...this.scene.subjects.map(({ name }) => element("option", "", name)));
    this.choose(this.scene.leadingSubject(this.report.meshes));
  }

  choose(subject) {
    byId("subject").selectedIndex = this.scene.subjects.indexOf(subject);
    this.camera.aimAt(subject, subject ? reachOf(subject, this.report.meshes) : 1);
    this.plots = plotsOf(this.recording, subject, (tick) => this.transport.seek(tick));
    byId("plots").replaceChildren(...this.plots.map((plot) => plot.node));
    this.layOut();
  }

  goToRun(tick) {
    if (this.recording !== this.report.run) this.open(this.report.run);
    this.transport.seek(tick);
  }

  playTrial(trial) {
    this.open(trial);
    this.transport.setPlaying(true);
    byId("player").scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  layOut() {
    this.hud.fit(byId("stage"));
    for (const plot of this.plots) plot.draw();
    this.transport.drawMarks(this.recording === this.report.run ? this.report.lists : []);
    this.transport.redraw();
  }

  show(tick) {
    const switches = [...byId("layers").querySelectorAll("input")];
    const layers = Object.fromEntries(switches.map(({ name, checked }) => [name, checked]));
    const isRun = this.recording === this.report.run;
    this.renderer?.draw(this.scene, tick, this.camera.at(tick), layers);
    byId("hud").hidden = !(isRun && layers.hud);
    if (isRun) {
      this.hud.show(tick);
      this.lists.show(tick);
    }
    for (const plot of this.plots) plot.show(tick);
    this.trials.show(this.recording, tick);
  }
}

function showSummary({ ok, facts, failure, trials, approximated, notes }) {
  byId("verdict").textContent = ok ? "OK" : "Failed";
  byId("verdict").classList.add(ok ? "good" : "bad");
  byId("facts").append(...facts.map((fact) => element("span", "", fact)));
  const passed = trials.filter(({ tone }) => tone !== "bad").length;
  if (trials.length) byId("tally").textContent = `${passed} of ${trials.length} trials passed`;
  byId("tally").classList.toggle("bad", passed < trials.length);
  if (failure) {
    byId("failure").append(element("h3", "", failure.title), element("p", "", failure.message));
    byId("failure").hidden = false;
  }
  for (const [title, texts] of [["What this run only approximates", approximated], ["About this replay", notes]]) {
    const items = texts.map((text) => element("li", "", text));
    if (items.length) byId("notes").append(element("h2", "", title), element("ul", "", ...items));
  }
}

const report = await loadReport();
const images = await decodeImages(report);
byId("loading").remove();
showSummary(report);
new Page(report, images);
