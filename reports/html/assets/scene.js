// A recording (the run or a trial): where everything is at a tick.

class Scene {
  constructor(recording) {
    this.ticks = recording.ticks;
    this.roots = [];
    const nodes = [];
    for (const source of recording.nodes) {
      const node = { ...source, children: [], touches: source.touches && stepReader(source.touches) };
      for (const [name, channel] of Object.entries(source.channels)) node[name] = channelReader(channel);
      (nodes[source.parent]?.children ?? this.roots).push(node);
      nodes.push(node);
    }
    /** What the camera can follow and the plots can show. */
    this.subjects = nodes.filter((node) => node.speed);
  }

  /** The subject that is largest and moves most. A vehicle wins over the player who rides in it. */
  leadingSubject(meshes) {
    const ticks = Array.from({ length: 200 }, (_, n) => (this.ticks * n) / 199);
    const score = (node) => {
      const speeds = ticks.reduce((sum, tick) => sum + (isShown(node, tick) ? node.speed(tick)[0] : 0), 0);
      return (speeds / ticks.length + 0.1) * (node.name === "player" ? 0.4 : isSkater(node) ? 0.1 : reachOf(node, meshes));
    };
    const scores = this.subjects.map(score);
    return this.subjects[scores.indexOf(Math.max(...scores))];
  }

  /** What to draw, placed relative to `origin` so that 32 bits are enough far from the map's centre. */
  at(tick, origin) {
    const items = [], points = [];
    const waiting = this.roots.map((node) => [node, placement(origin.map((v) => -v)), [1, 1, 1, 1]]);
    for (const [node, above, inherited] of waiting) {
      if (!isShown(node, tick)) continue;
      const local = placement(node.translation?.(tick), node.rotation?.(tick), node.scale?.(tick));
      const matrix = multiply(above, local), tint = node.tint?.(tick) ?? inherited;
      for (const mesh of node.meshes) items.push({ node, mesh, matrix, tint, count: node.drawn?.(tick)[0] });
      const touches = node.touches?.(tick) ?? [];
      for (let i = 0; i < touches.length; i += 3) {
        points.push(...transform(matrix, touches.slice(i, i + 3).map((cm) => cm / 100)));
      }
      for (const child of node.children) waiting.push([child, matrix, tint]);
    }
    return { items, points };
  }
}

const isSkater = (node) => /^(player|peer \d+)$/.test(node.name);
const isShown = (node, tick) => !node.shown || node.shown(tick)[0] > 0;

/** The size of a subject's colliders, from its origin. */
function reachOf(node, meshes) {
  const colliders = node.children.filter((child) => child.layer === "collider");
  return Math.max(0.5, ...colliders.map((child) => meshes[child.meshes[0]].reach));
}
