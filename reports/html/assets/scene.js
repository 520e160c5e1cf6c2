// A scene (the run, a trial or a live game): where everything is at a tick.
// Each channel of a node, such as `translation`, is a function from the tick to its numbers.

const WHITE = [1, 1, 1, 1];

class Scene {
  constructor() {
    this.roots = new Set();
    this.byId = new Map();
  }

  add(sources, geometry, bytes) {
    return sources.map((source) => {
      const siblings = this.byId.get(source.parent)?.children ?? this.roots;
      const node = { ...source, siblings, children: new Set(), meshes: source.meshes.map((id) => geometry.meshes.get(id)) };
      if (source.outline) node.outline = bytes(source.outline);
      if (source.touches) node.touches = stepReader(source.touches);
      for (const [name, channel] of Object.entries(source.channels)) node[name] = channelReader(channel);
      siblings.add(node);
      this.byId.set(source.id, node);
      return node;
    });
  }

  remove(node) {
    node.siblings.delete(node);
    if (this.byId.get(node.id) === node) this.byId.delete(node.id);
    for (const child of node.children) this.remove(child);
  }

  /** The actors: the nodes that a frame of the simulator names, without the parts of their models. */
  actors(layer) {
    return [...this.byId.values()].filter((node) => node.peer !== undefined && (!layer || node.layer === layer));
  }

  /** What the camera can follow and the plots can show. */
  subjects() {
    return this.actors().filter((node) => node.speed);
  }

  /** What `peer` sees, placed relative to `origin` so that 32 bits are enough far from the map's centre. */
  at(tick, origin, peer) {
    const items = [], points = [], lights = [], tags = [], world = placement(origin.map((v) => -v));
    const waiting = [...this.roots].map((node) => [node, world, WHITE]);
    for (const [node, above, inherited] of waiting) {
      if (!isShown(node, tick) || (node.private && node.peer !== peer)) continue;
      const moves = node.translation || node.rotation || node.scale;
      const matrix = moves ? multiply(above, placement(node.translation?.(tick), node.rotation?.(tick), node.scale?.(tick))) : above;
      const tint = node.tint?.(tick) ?? inherited;
      for (const mesh of node.meshes) items.push({ node, mesh, matrix, tint, count: node.drawn?.(tick)[0] });
      const touches = node.touches?.(tick) ?? [];
      for (let i = 0; i < touches.length; i += 3) points.push(...transform(matrix, touches.slice(i, i + 3)));
      if (node.light) lights.push({ matrix, values: node.light(tick) });
      if (node.layer === "tag" && node.peer !== peer) tags.push({ node, tint, position: columnOf(matrix, 3) });
      for (const child of node.children) waiting.push([child, matrix, tint]);
    }
    return { items, points, lights, tags };
  }
}

const isSkater = (node) => /^(player|peer \d+)$/.test(node.name);
const isShown = (node, tick) => !node.shown || node.shown(tick)[0] > 0;

/** The size of a subject's colliders, from its origin. */
function reachOf(node) {
  const colliders = [...node.children].filter((child) => child.layer === "collider");
  return Math.max(0.5, ...colliders.map((child) => child.meshes[0].reach));
}
