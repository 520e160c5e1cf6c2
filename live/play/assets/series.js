// A live scene: the server's changes, kept for the last minute so that it can be scrubbed and plotted.

const KEPT_TICKS = 3600;

/** A value that holds from one change to the next. */
class Series {
  constructor() {
    Object.assign(this, { ticks: [], values: [] });
    this.at = (tick) => this.values[keyAt(this.ticks, tick)];
    this.atOrFirst = (tick) => this.values[Math.max(keyAt(this.ticks, tick), 0)];
  }

  /** Later values are forgotten, which is what a rewind needs. */
  set(tick, value) {
    this.ticks.length = this.values.length = keyAt(this.ticks, tick - 1) + 1;
    this.ticks.push(tick);
    this.values.push(value);
    const old = keyAt(this.ticks, tick - KEPT_TICKS);
    if (old > KEPT_TICKS / 8) for (const list of [this.ticks, this.values]) list.splice(0, old);
  }
}

class LiveScene extends Scene {
  constructor() {
    super();
    Object.assign(this, { geometry: new Geometry(), hud: new Map(), hidden: new Map(), firstTick: Infinity });
  }

  /** Resolves when the message's images can be drawn. */
  update(message) {
    const { tick, nodes, changes, hud, inUse } = message, decoded = this.geometry.add(message);
    if (message.hasJumped) this.forgetAfter(tick);
    this.firstTick = Math.max(Math.min(this.firstTick, tick), tick - KEPT_TICKS);
    for (const node of this.add(nodes, this.geometry, message.bytes).filter(({ peer }) => peer !== undefined)) {
      node.since = tick;
      this.set(node, "shown", -1, [0]);
      this.set(node, "shown", tick, [1]);
    }
    for (const [id, channel, values] of changes) {
      const node = this.byId.get(id);
      if (!node) continue;
      this.set(node, channel, tick, values);
      if (channel === "shown") this.hidden.set(node, node.brief ? 0 : tick + KEPT_TICKS);
    }
    for (const [[peer, kind, ...name], value] of hud) {
      const key = [kind, ...name].join("\0");
      if (!this.hud.has(key)) this.hud.set(key, Object.assign(new Series(), { peer, kind }));
      this.hud.get(key).set(tick, value);
    }
    if (inUse) this.geometry.keepOnly(inUse);
    this.dropOld(tick, Boolean(inUse));
    return decoded;
  }

  set(node, channel, tick, values) {
    node.series ??= {};
    if (!node.series[channel]) {
      const series = (node.series[channel] = new Series());
      if (node[channel]) series.set(-1, node[channel](tick));
      node[channel] = series.atOrFirst;
    }
    node.series[channel].set(tick, values);
  }

  forgetAfter(tick) {
    for (const node of this.actors()) {
      if (node.since >= tick) this.remove(node);
      else if (isShown(node, tick)) this.set(node, "shown", tick, [0]);
    }
    for (const series of this.hud.values()) series.set(tick, null);
  }

  dropOld(tick, thoroughly) {
    for (const [node, until] of this.hidden) {
      if (until > tick) continue;
      this.remove(node);
      this.hidden.delete(node);
    }
    for (const [key, { ticks, values }] of thoroughly ? this.hud : []) {
      if (values.at(-1) === null && ticks.at(-1) < tick - KEPT_TICKS) this.hud.delete(key);
    }
  }

  hudElements() {
    return [...this.hud.keys()].sort().map((key) => this.hud.get(key));
  }
}
