// The page of `skatemod play`: a live game in the viewer.

const TICKS_PER_SECOND = 60, PLOTTED_TICKS = 600, KEPT_ROWS = 500, SLOW_REDRAW_MS = 200, SHOWN_FINDINGS = 3;
const LIST_NAMES = ["errors", "warnings", "log", "events", "receipts", "contacts"];

class PlayPage {
  constructor() {
    for (const part of byId("play-parts").content.querySelectorAll("[data-into]")) {
      byId(part.dataset.into)[part.dataset.first ? "prepend" : "append"](...part.children);
    }
    const send = (type, fields) => this.connection.send(type, fields);
    // What the player does next happens at the tick that they see.
    const act = (type, fields) => {
      this.transport.commit();
      send(type, fields);
    };
    Object.assign(this, { act, scene: new LiveScene(), readings: new Map(), watched: [], plots: [], state: null, status: null });
    this.transport = new LiveTransport(TICKS_PER_SECOND, send, () => this.scene.firstTick);
    this.transport.onFrame = (tick) => this.show(tick);
    this.viewer = new Viewer(this.transport, () => (this.isStale = true));
    this.viewer.setCamera("game");
    this.lists = new Lists((tick) => this.goTo(tick));
    this.clearRows();
    this.panel = new Panel(act);
    this.input = new PlayerInput(send);
    this.sound = new Sound();
    this.connection = new Connection({
      frame: (message) => this.onFrame(message),
      status: (status) => this.onStatus(status),
      notice: ({ text, tone }) => this.notify(text, tone),
      answer: (answer) => this.onAnswer(answer),
      closed: () => this.onClosed(),
    });
    this.connectControls();
    setInterval(() => this.redrawSlowParts(), SLOW_REDRAW_MS);
  }

  connectControls() {
    const clicks = {
      "step-back": () => this.transport.step(-1),
      "step-on": () => this.transport.step(1),
      reload: () => this.act("reload"),
      "save-test": () => this.act("savetest"),
      plot: () => this.watch(byId("expression").value.trim()),
    };
    for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
    byId("layers").querySelector("[name=collider]").checked = byId("layers").querySelector("[name=contacts]").checked = false;
    byId("panes").addEventListener("change", () => this.showPane());
    this.showPane();
    byId("expression").addEventListener("keydown", ({ key, target }) => {
      const expression = target.value.trim();
      if (key === "Enter" && expression) this.act("evaluate", { mod: byId("console-mod").value, expression });
      if (key === "Escape") target.blur();
    });
    addEventListener("keydown", (event) => this.onKey(event), true);
    // A button that has the focus would take Space as a click when it comes up.
    addEventListener("keyup", (event) => event.code === "Space" && !this.viewer.isForControl(event) && event.preventDefault(), true);
    this.viewer.nameKeys(
      [[["P"], "pause"], [[",", "."], "step (Shift: 1 s)"], [["Esc"], "the game's pause screen"]],
      [["Alt"], "with one of these if the game uses that key"],
    );
  }

  showPane() {
    for (const { value, checked } of byId("panes").querySelectorAll("input")) byId(value).hidden = !checked;
    this.hasNewRows = true;
  }

  /** The game gets every key. The page also acts on its own keys, unless the game uses them. */
  onKey(event) {
    if (this.viewer.isForControl(event)) return;
    const { keys = [], skaterKeys = {}, pauseScreen } = this.state ?? {}, transport = this.transport;
    const isGames = [...keys, ...Object.values(skaterKeys).flat()].includes(event.code), stride = event.shiftKey ? TICKS_PER_SECOND : 1;
    const action = {
      ...this.viewer.cameraKeys(),
      KeyP: () => event.repeat || transport.setPlaying(!transport.playing),
      Comma: () => transport.step(-stride),
      Period: () => transport.step(stride),
      Escape: () => event.repeat || this.act("pausescreen", { open: !pauseScreen }),
    }[event.code];
    const isPages = action && !event.ctrlKey && !event.metaKey && (event.altKey || !isGames);
    if (isPages) action();
    if (!(isPages && event.altKey)) this.input.press(event.code);
    // A letter would pick from a menu that was last clicked, and an arrow move a slider.
    if (isPages || isGames || (event.target !== document.body && /^(Key|Digit|Arrow|Space|Enter)/.test(event.code) && !event.ctrlKey && !event.metaKey)) event.preventDefault();
  }

  onFrame(message) {
    const { tick, panel, rows, budgets, traces } = message;
    if (message.isFirst) this.viewer.scene = this.scene = new LiveScene();
    if (message.hasJumped) this.clearRows();
    const decoded = this.scene.update(message);
    if (message.images.length) decoded.then(() => this.transport.redraw());
    if (panel) this.onPanel(panel);
    if (message.nodes.length || message.changes.some(([, channel]) => channel === "shown")) this.offerSubjects(tick);
    for (const [name, cells] of rows) this.addRow(name, cells);
    for (const [key, value] of [...Object.entries(budgets), ...traces.map(([text, each]) => [`=${text}`, each])]) this.reading(key).set(tick, value);
    if (message.sound && byId("sound").checked) this.sound.play(message.bytes(message.sound));
    this.isStale = true;
    this.transport.arrive(tick, message.hasJumped);
  }

  onPanel(state) {
    const before = this.state, ids = (panel) => String(panel?.mods.map(({ id }) => id));
    this.state = state;
    this.panel.show(state);
    const title = state.mods.map(({ name }) => name).join(" + ");
    byId("title").textContent = title;
    document.title = `${this.status?.peers.length > 1 ? `Player ${this.viewer.peer} · ` : ""}${title} · skatemod`;
    byId("facts").replaceChildren(...state.facts.map((fact) => element("span", "", fact)));
    showNotes(state.approximated, state.notes);
    if (ids(before) !== ids(state)) {
      byId("console-mod").replaceChildren(...state.mods.map(({ id }) => new Option(id, id)));
      byId("console-mod").hidden = state.mods.length < 2;
      this.makePlots();
    }
    this.showProblems();
  }

  onStatus(status) {
    if (!this.status) {
      const own = (this.viewer.peer = new URLSearchParams(location.search).get("peer") ?? status.peers[0]);
      const link = (peer) => Object.assign(element("a", "", `Player ${peer}`), { href: `?peer=${peer}`, target: "_blank" });
      if (status.peers.length > 1) byId("players").append(...status.peers.map((peer) => (peer === own ? element("b", "", `Player ${peer}`) : link(peer))));
    }
    if (status.running !== this.status?.running) this.transport.showPlaying(status.running);
    this.status = status;
    this.panel.showUnsaved(status.unsaved);
    byId("save-test").disabled = status.isSaving;
    if (this.state) this.onPanel(this.state);
    else this.showProblems();
  }

  onClosed() {
    this.viewer.explain("skatemod play has ended, or has closed this connection. Reload the page to try again.");
    this.transport.showPlaying(false);
    this.isClosed = true;
    this.showProblems();
  }

  showProblems() {
    const { failure = [], findings = [], isSaving, isWaiting, running } = this.status ?? {}, { stops = [], pauseScreen, mods = [] } = this.state ?? {};
    const stopped = failure.length ? failure : stops, more = findings.length - SHOWN_FINDINGS;
    const shape = JSON.stringify([stopped, findings, isSaving]);
    if (shape !== this.problemsShape) {
      const save = () => Object.assign(button("action", () => this.act("savetest", { error: true }), isSaving ? "Shrinking…" : "Save as a failing test"), { disabled: isSaving });
      const hide = ({ target }) => target.closest(".problem").remove();
      byId("problems").replaceChildren(
        ...stopped.map((problem) => problemCard(problem, ...(problem.is_stop ? [save()] : []))),
        ...findings.slice(0, SHOWN_FINDINGS).map((problem) => problemCard(problem, button("action", hide, "Hide"))),
        ...(more > 0 ? [problemCard({ title: `${more} more`, detail: "skatemod check lists them all.", tone: "warn" }, button("action", hide, "Hide"))] : []),
      );
    }
    this.problemsShape = shape;
    const isBroken = stopped.length || !mods.length || mods.some((mod) => !mod.running);
    const [text, tone] = this.isClosed ? ["Ended", "bad"] : isWaiting && !running ? ["Reloads on the next tick", "warn"] : isBroken ? ["Stopped", "bad"]
      : !running ? ["Paused", "warn"] : pauseScreen ? ["Pause screen", "warn"] : ["Live", "good"];
    Object.assign(byId("verdict"), { textContent: text, className: `pill ${tone}` });
  }

  notify(text, tone) {
    Object.assign(byId("notice"), { textContent: text, className: `problem ${tone || "good"}`, hidden: false });
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => (byId("notice").hidden = true), 1000 + 80 * text.length);
  }

  onAnswer({ expression, text, tone }) {
    byId("answers").append(element("div", tone, element("small", "", `> ${expression}`), element("p", "", text)));
    if (byId("answers").children.length > KEPT_ROWS) byId("answers").firstChild.remove();
    byId("answers").scrollTop = byId("answers").scrollHeight;
  }

  /** The same subject stays chosen when its node is replaced, as after a reload. */
  offerSubjects(tick) {
    const viewer = this.viewer, subjects = this.scene.subjects().filter((node) => isShown(node, tick)), before = viewer.camera.subject;
    if (subjects.length === viewer.subjects.length && subjects.every((node, i) => node === viewer.subjects[i])) return;
    viewer.offer(subjects);
    const same = subjects.find(({ name, peer }) => name === before?.name && peer === before?.peer);
    if (!same) return viewer.choose(subjects.find((node) => isSkater(node) && node.peer === viewer.peer));
    viewer.camera.subject = same;
    byId("subject").selectedIndex = subjects.indexOf(same);
  }

  reading(key) {
    if (!this.readings.has(key)) this.readings.set(key, new Series());
    return this.readings.get(key);
  }

  /** Plots an expression, or stops plotting it. */
  watch(expression) {
    const others = this.watched.filter(([, text]) => text !== expression);
    const isNew = expression && others.length === this.watched.length;
    this.watched = isNew ? [...others, [byId("console-mod").value, expression]].slice(-8) : others;
    this.readings.delete(`=${expression}`);
    this.connection.send("watch", { expressions: this.watched });
    this.makePlots();
  }

  makePlots() {
    const seek = (tick) => this.goTo(tick), mods = this.state?.mods ?? [];
    const traces = this.watched.map(([, text]) => {
      const plot = tracePlot(text, this.reading(`=${text}`).at, seek);
      plot.node.firstChild.append(Object.assign(button("", () => this.watch(text), "✕"), { ariaLabel: `Stop plotting ${text}` }));
      return plot;
    });
    const budgets = mods.map(({ id }) => budgetPlot(mods.length > 1 && id, [0, 1, 2].map((i) => (tick) => this.reading(id).at(tick)?.[i] ?? NaN), seek));
    const others = [...subjectPlots(() => this.viewer.camera.subject, seek), ...budgets];
    byId("traces").replaceChildren(...traces.map(({ node }) => node));
    byId("plots").replaceChildren(...others.map(({ node }) => node));
    Object.assign(this, { plots: [...traces, ...others], isStale: true });
  }

  clearRows() {
    this.rows = new Map(LIST_NAMES.map((name) => [name, { name, rows: [], cut: 0 }]));
    this.lists.load([...this.rows.values()]);
  }

  addRow(name, cells) {
    const list = this.rows.get(name);
    if (list.rows.push(rowOf(name, cells)) > KEPT_ROWS) {
      list.rows.shift();
      list.cut++;
    }
    this.hasNewRows = true;
  }

  goTo(tick) {
    this.transport.seek(Math.max(tick, this.scene.firstTick));
    if (tick < this.scene.firstTick) this.notify(`Tick ${tick} is over a minute ago. Drag the slider to rewind to it.`, "warn");
  }

  redrawSlowParts() {
    this.panel.showHeld(this.input.levels);
    byId("pad").hidden = !this.input.hasPad;
    if (document.hidden) return;
    if (this.hasNewRows && !byId("lists").hidden) {
      this.hasNewRows = false;
      this.lists.load([...this.rows.values()]);
    }
    if (!this.isStale) return;
    this.isStale = false;
    const last = Math.max(Math.min(this.transport.ticks, this.transport.tick + PLOTTED_TICKS), 0);
    for (const plot of this.plots) {
      plot.range = [Math.max(last - PLOTTED_TICKS, 0), last];
      plot.draw();
      plot.show(this.transport.tick);
    }
    this.transport.drawMarks([...this.rows.values()]);
  }

  show(tick) {
    this.viewer.show(Math.max(tick, Math.min(this.scene.firstTick, this.transport.ticks)), this.scene.hudElements());
    this.lists.show(tick);
    this.isStale = true;
  }
}

byId("loading").remove();
new PlayPage();
