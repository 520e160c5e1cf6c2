// The report page: a recorded run and its trials in the viewer.

class ReportPage {
  constructor(report, geometry) {
    Object.assign(this, { report, geometry, plots: [] });
    this.transport = new Transport(report.ticksPerSecond);
    this.transport.onFrame = (tick) => this.show(tick);
    this.viewer = new Viewer(this.transport, (subject) => this.plot(subject));
    this.lists = new Lists((tick) => this.goTo(tick));
    this.trials = new TrialCards(report.trials, (trial) => this.playTrial(trial));
    for (const recording of [report.run, ...report.trials]) {
      for (const list of recording.lists) list.rows = list.rows.map((cells) => rowOf(list.name, cells));
      recording.hud = (recording.hud ?? []).map((source) => ({ ...source, at: stepReader(source) }));
    }
    this.errors = report.run.lists.find(({ name }) => name === "errors").rows;
    if (!report.run.nodes.length) this.viewer.explain("The run never began, so there is no replay.");
    this.open(report.run);
    if (this.errors.length) this.lists.open("errors");
    this.transport.seek(this.errors[0]?.goesTo ?? (report.failure ? report.run.ticks : this.firstTick()));

    byId("back").addEventListener("click", () => {
      this.open(report.run);
      this.transport.seek(this.runTick);
    });
    byId("viewpoint").addEventListener("change", ({ target }) => this.lookThrough(target.value));
    new ResizeObserver(() => this.layOut()).observe(byId("plots"));
    this.viewer.nameKeys([[["Space"], "play"], [["←", "→"], "step (Shift: 1 s)"]]);
    addEventListener("keydown", (event) => this.onKey(event), true);
    // A button that has the focus would take Space as a click when it comes up.
    addEventListener("keyup", (event) => event.code === "Space" && !this.viewer.isForControl(event) && event.preventDefault(), true);
  }

  onKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey || this.viewer.isForControl(event)) return;
    const transport = this.transport, stride = event.shiftKey ? transport.ticksPerSecond : 1;
    const action = {
      ...this.viewer.cameraKeys(),
      Space: () => transport.setPlaying(!transport.playing),
      ArrowLeft: () => transport.step(-stride),
      ArrowRight: () => transport.step(stride),
    }[event.code];
    if (!action) return;
    event.preventDefault();
    action();
  }

  open(recording) {
    const viewer = this.viewer, isRun = recording === this.report.run;
    this.recording = recording;
    viewer.scene = new Scene();
    viewer.scene.add(recording.nodes, this.geometry, this.report.bytes);
    this.transport.load(recording.ticks);
    this.lists.load(recording.lists);
    Object.assign(byId("back"), { hidden: isRun, textContent: `Trial ${recording.name} · back to the run` });
    const peers = [...new Set(viewer.scene.actors("camera").map(({ peer }) => peer))];
    byId("viewpoint").replaceChildren(...peers.map((peer) => new Option(`View of ${viewer.nameOf(peer) ?? "the player"}`, peer)));
    byId("viewpoint").hidden = peers.length < 2;
    byId("tools").querySelector("[value=game]").disabled = !peers.length;
    if (!peers.length && viewer.camera.mode === "game") viewer.setCamera("follow");
    viewer.offer(viewer.scene.subjects());
    this.lookThrough(peers[0]);
  }

  lookThrough(peer) {
    this.viewer.peer = peer;
    const own = this.viewer.subjects.filter((subject) => peer === undefined || subject.peer === peer);
    this.viewer.choose(leadingSubject(own, this.recording.ticks));
  }

  /** The first tick at which the subject exists, and its model too if that comes later. */
  firstTick() {
    const subject = this.viewer.camera.subject, parts = [...(subject?.children ?? [])].filter(({ layer }) => layer === "model");
    const firstOf = (test) => Array.from({ length: this.recording.ticks + 1 }).findIndex((_, tick) => test(tick));
    const drawn = firstOf((tick) => parts.some((part) => isShown(part, tick)));
    return subject ? Math.max(drawn, firstOf((tick) => isShown(subject, tick)), 0) : 0;
  }

  plot(subject) {
    const { budgets = [], traces = [], ticks } = this.recording, seek = (tick) => this.transport.seek(tick);
    const share = ({ limit, width, values }) => (tick) => (100 * (values[Math.floor(tick / width)] ?? 0)) / limit;
    this.plots = [
      ...(subject ? subjectPlots(() => subject, seek) : []),
      ...budgets.map(({ mod, uses }) => budgetPlot(budgets.length > 1 && mod, uses.map(share), seek)),
      ...traces.map((trace) => tracePlot(trace.expression, stepReader(trace), seek)),
    ];
    for (const plot of this.plots) plot.range = [0, ticks];
    byId("plots").replaceChildren(...this.plots.map((plot) => plot.node));
    this.layOut();
  }

  goTo(tick) {
    this.transport.seek(tick);
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  playTrial(trial) {
    this.open(trial);
    this.transport.setPlaying(true);
    byId("main").scrollIntoView({ behavior: "smooth", block: "start" });
  }

  layOut() {
    for (const plot of this.plots) plot.draw();
    this.transport.drawMarks(this.recording.lists);
    this.transport.redraw();
  }

  show(tick) {
    const isRun = this.recording === this.report.run;
    if (isRun) this.runTick = Math.floor(tick);
    this.viewer.show(tick, this.recording.hud);
    this.lists.show(tick);
    const error = isRun ? this.errors.findLast(({ goesTo }) => goesTo <= tick) : undefined;
    if (error !== this.shownError) byId("problems").replaceChildren(...(error ? [problemCard(error)] : []));
    this.shownError = error;
    for (const plot of this.plots) plot.show(tick);
    this.trials.show(this.recording, tick);
  }
}

/** The subject that is largest and moves most. A vehicle wins over the player who rides in it. */
function leadingSubject(subjects, lastTick) {
  const ticks = Array.from({ length: 200 }, (_, n) => (lastTick * n) / 199);
  const scores = subjects.map((node) => {
    const speeds = ticks.reduce((sum, tick) => sum + (isShown(node, tick) ? node.speed(tick)[0] : 0), 0);
    return (speeds / ticks.length + 0.1) * (isSkater(node) ? 0.4 : reachOf(node));
  });
  return subjects[scores.indexOf(Math.max(...scores))];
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
  showNotes(approximated, notes);
}

async function loadReport() {
  const text = atob(byId("data").textContent), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return unpack(await new Response(stream).arrayBuffer());
}

const report = await loadReport(), geometry = new Geometry();
await geometry.add(report);
byId("loading").remove();
showSummary(report);
const page = new ReportPage(report, geometry);
if (report.profile) showProfile(report.profile, (tick) => {
  page.open(report.run);
  page.goTo(tick);
});
