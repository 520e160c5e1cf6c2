// The socket to `skatemod play`, and the clock that follows it.

const FRAMES_PER_RECEIPT = 10;

class Connection {
  /** `handlers` has a function for `frame`, for `closed`, and for each type of text message. */
  constructor(handlers) {
    this.socket = new WebSocket(`ws://${location.host}${location.pathname}${location.search}`);
    let frames = 0;
    this.socket.binaryType = "arraybuffer";
    this.socket.addEventListener("close", handlers.closed);
    this.socket.addEventListener("message", ({ data }) => {
      if (typeof data !== "string") {
        if (++frames % FRAMES_PER_RECEIPT === 0) this.send("seen", { frames });
        return handlers.frame(unpack(data));
      }
      const message = JSON.parse(data);
      handlers[message.type](message);
    });
  }

  send(type, fields = {}) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ type, ...fields }));
  }
}

/**
 * `ticks` is the server's tick and `tick` the one shown. Looking back costs nothing within the kept
 * minute: the server, which has to replay the session, goes back only when play goes on from there.
 */
class LiveTransport extends Transport {
  constructor(ticksPerSecond, send, firstTick) {
    super(ticksPerSecond);
    Object.assign(this, { send, firstTick, looksBack: false });
    byId("scrub").addEventListener("change", () => this.tick < this.firstTick() && this.commit());
  }

  arrive(tick, hasJumped) {
    this.ticks = byId("scrub").max = tick;
    if (hasJumped) this.looksBack = false;
    if (!this.looksBack) this.tick = tick;
    this.redraw();
  }

  /** Makes the shown tick the server's. */
  commit() {
    if (this.looksBack) this.send("rewind", { tick: this.tick });
    this.looksBack = false;
  }

  seek(tick) {
    if (this.playing) this.setPlaying(false);
    this.tick = clamp(tick, 0, this.ticks);
    this.looksBack = this.tick < this.ticks;
    this.redraw();
  }

  step(ticks) {
    if (ticks > 0 && !this.looksBack) {
      this.setPlaying(false);
      return this.send("advance", { ticks });
    }
    this.seek(this.tick + ticks);
    if (this.tick < this.firstTick()) this.commit();
  }

  setPlaying(playing) {
    if (playing) this.commit();
    this.send("run", { running: playing });
    this.showPlaying(playing);
  }

  showPlaying(playing) {
    this.playing = playing;
    if (playing) this.looksBack = false;
    this.redraw();
  }

  advance() {}
}
