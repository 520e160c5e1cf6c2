// A take (the run or a trial): where everything is at a tick.

class Scene {
  constructor(take) {
    this.ticks = take.ticks;
    this.roots = [];
    const props = [];
    for (const source of take.props) {
      const prop = { ...source, children: [], touches: source.touches && stepReader(source.touches) };
      for (const [name, channel] of Object.entries(source.channels)) prop[name] = channelReader(channel);
      (props[source.parent]?.children ?? this.roots).push(prop);
      props.push(prop);
    }
    /** What the camera can follow and the plots can show. */
    this.subjects = props.filter((prop) => prop.speed);
  }

  /** The subject that is largest and moves most. A vehicle wins over the player who rides in it. */
  leadingSubject(meshes) {
    const ticks = Array.from({ length: 200 }, (_, n) => (this.ticks * n) / 199);
    const score = (prop) => {
      const speeds = ticks.reduce((sum, tick) => sum + (isShown(prop, tick) ? prop.speed(tick)[0] : 0), 0);
      return (speeds / ticks.length + 0.1) * (prop.name === "player" ? 0.4 : isSkater(prop) ? 0.1 : reachOf(prop, meshes));
    };
    const scores = this.subjects.map(score);
    return this.subjects[scores.indexOf(Math.max(...scores))];
  }

  /** What to draw, placed relative to `origin` so that 32 bits are enough far from the map's centre. */
  at(tick, origin) {
    const items = [], points = [];
    const waiting = this.roots.map((prop) => [prop, placement(origin.map((v) => -v)), [1, 1, 1, 1]]);
    for (const [prop, above, inherited] of waiting) {
      if (!isShown(prop, tick)) continue;
      const local = placement(prop.translation?.(tick), prop.rotation?.(tick), prop.scale?.(tick));
      const matrix = multiply(above, local), tint = prop.tint?.(tick) ?? inherited;
      for (const mesh of prop.meshes) items.push({ prop, mesh, matrix, tint, count: prop.drawn?.(tick)[0] });
      const touches = prop.touches?.(tick) ?? [];
      for (let i = 0; i < touches.length; i += 3) {
        points.push(...transform(matrix, touches.slice(i, i + 3).map((cm) => cm / 100)));
      }
      for (const child of prop.children) waiting.push([child, matrix, tint]);
    }
    return { items, points };
  }
}

const isSkater = (prop) => /^(player|peer \d+)$/.test(prop.name);
const isShown = (prop, tick) => !prop.shown || prop.shown(tick)[0] > 0;

/** The size of a subject's colliders, from its origin. */
function reachOf(prop, meshes) {
  const colliders = prop.children.filter((child) => child.layer === "collider");
  return Math.max(0.5, ...colliders.map((child) => meshes[child.meshes[0]].reach));
}
