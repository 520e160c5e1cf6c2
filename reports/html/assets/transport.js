// The clock: play, pause and scrub. It asks for a frame only when something has changed.

class Transport {
  constructor(ticksPerSecond, onFrame) {
    Object.assign(this, { ticksPerSecond, onFrame, tick: 0, ticks: 0, playing: false, request: null });
    byId("play").addEventListener("click", () => this.setPlaying(!this.playing));
    byId("scrub").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  onKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.matches("select, input:not([type=range])")) return;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction) this.seek(Math.round(this.tick) + direction * (event.shiftKey ? this.ticksPerSecond : 1));
    else if (event.key === " " && !event.target.matches("button")) this.setPlaying(!this.playing);
    else return;
    event.preventDefault();
  }

  load(ticks) {
    this.ticks = byId("scrub").max = ticks;
    this.seek(0);
  }

  seek(tick) {
    this.tick = clamp(tick, 0, this.ticks);
    this.setPlaying(false);
  }

  setPlaying(playing) {
    if (playing && this.tick >= this.ticks) this.tick = 0;
    if (!playing) this.tick = Math.floor(this.tick);
    Object.assign(this, { playing, lastTime: null });
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame((time) => this.frame(time));
  }

  frame(time) {
    if (this.playing) {
      const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, 0.25);
      this.lastTime = time;
      this.tick += seconds * this.ticksPerSecond * byId("rate").value;
      if (this.tick >= this.ticks) this.seek(this.ticks);
    }
    this.request = null;
    if (this.playing) this.redraw();
    const tick = (byId("scrub").value = Math.floor(this.tick));
    byId("clock").textContent = `${(tick / this.ticksPerSecond).toFixed(2)} s · tick ${tick}`;
    this.onFrame(this.tick);
  }

  /** A stroke above the slider for each event, and for each row that is a problem. */
  drawMarks(lists) {
    const canvas = byId("marks"), context = blankContext(canvas);
    for (const tone of ["", "warn", "bad"]) {
      context.fillStyle = themeColour(tone || "faint");
      for (const { rows } of lists.filter(({ name }) => tone || name === "events")) {
        for (const [tick] of rows.filter((row) => row[3] === tone)) {
          context.fillRect((tick / (this.ticks || 1)) * (canvas.clientWidth - 2), tone ? 0 : 3, 2, 8);
        }
      }
    }
  }
}
