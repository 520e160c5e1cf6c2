// The clock of a replay: play, pause and scrub. It asks for a frame only when something has changed.

class Transport {
  constructor(ticksPerSecond) {
    Object.assign(this, { ticksPerSecond, onFrame: () => {}, tick: 0, ticks: 0, playing: false, request: null });
    byId("play").addEventListener("click", () => this.setPlaying(!this.playing));
    byId("scrub").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
  }

  load(ticks) {
    this.ticks = byId("scrub").max = ticks;
    this.seek(0);
  }

  step(ticks) {
    this.seek(Math.round(this.tick) + ticks);
  }

  seek(tick) {
    this.tick = clamp(tick, 0, this.ticks);
    this.setPlaying(false);
  }

  setPlaying(playing) {
    if (playing && this.tick >= this.ticks) this.tick = 0;
    if (!playing) this.tick = Math.floor(this.tick);
    Object.assign(this, { playing, lastTime: null });
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame((time) => {
      this.request = null;
      this.advance(time);
      const tick = (byId("scrub").value = Math.floor(this.tick));
      byId("play").setAttribute("aria-label", this.playing ? "Pause" : "Play");
      byId("clock").textContent = `${(tick / this.ticksPerSecond).toFixed(2)} s · tick ${tick}`;
      this.onFrame(this.tick);
    });
  }

  advance(time) {
    if (!this.playing) return;
    const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, 0.25);
    this.lastTime = time;
    this.tick += seconds * this.ticksPerSecond * byId("rate").value;
    if (this.tick >= this.ticks) this.seek(this.ticks);
    else this.redraw();
  }

  /** A stroke above the slider for each event, and for each row that is a problem. */
  drawMarks(lists) {
    const canvas = byId("marks"), context = blankContext(canvas);
    for (const tone of ["", "warn", "bad"]) {
      context.fillStyle = themeColour(tone || "faint");
      for (const { rows } of lists.filter(({ name }) => tone || name === "events")) {
        for (const { tick } of rows.filter((row) => row.tone === tone)) {
          context.fillRect((tick / (this.ticks || 1)) * (canvas.clientWidth - 2), tone ? 0 : 3, 2, 8);
        }
      }
    }
  }
}
