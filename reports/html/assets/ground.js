// Keeping the camera out of the ground.

const CLEARANCE = 0.3, CELLS = 64;
const groundGrids = new WeakMap();

/** A mesh's triangles by the cells of a grid over X and Z that they reach into. */
function gridOf(mesh) {
  if (groundGrids.has(mesh)) return groundGrids.get(mesh);
  const view = (type, bytes) => new type(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const points = view(Float32Array, mesh.arrays.position), indices = view(Uint32Array, mesh.arrays.indices);
  const low = [Infinity, 0, Infinity], high = [-Infinity, 0, -Infinity], cells = new Map();
  points.forEach((value, i) => {
    low[i % 3] = Math.min(low[i % 3], value);
    high[i % 3] = Math.max(high[i % 3], value);
  });
  const cellOf = (value, axis) => Math.floor(((value - low[axis]) / (high[axis] - low[axis] || 1)) * (CELLS - 1));
  for (let first = 0; first < indices.length; first += 3) {
    const [columns, rows] = [0, 2].map((axis) => [0, 1, 2].map((n) => cellOf(points[3 * indices[first + n] + axis], axis)));
    for (let x = Math.min(...columns); x <= Math.max(...columns); x++) {
      for (let z = Math.min(...rows); z <= Math.max(...rows); z++) {
        if (!cells.has(x * CELLS + z)) cells.set(x * CELLS + z, []);
        cells.get(x * CELLS + z).push(first);
      }
    }
  }
  const corner = (index) => [...points.subarray(3 * indices[index], 3 * indices[index] + 3)];
  const near = (x, z) => (cells.get(cellOf(x, 0) * CELLS + cellOf(z, 2)) ?? []).map((first) => [0, 1, 2].map((n) => corner(first + n)));
  groundGrids.set(mesh, near);
  return near;
}

/** The height of `point`, raised if the nearest surface over it is a floor and not a ceiling. */
function heightAboveGround([x, y, z], meshes) {
  let nearest = { height: Infinity, isFloor: false };
  for (const [a, b, c] of meshes.flatMap((mesh) => gridOf(mesh)(x, z))) {
    const area = (p, q) => (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
    const weights = [area(b, c), area(c, a), area(a, b)], total = weights[0] + weights[1] + weights[2];
    if (!total || weights.some((weight) => weight / total < 0)) continue;
    const height = dot(weights, [a[1], b[1], c[1]]) / total;
    if (height > y - CLEARANCE && height < nearest.height) nearest = { height, isFloor: total > 0 };
  }
  return nearest.isFloor ? nearest.height + CLEARANCE : y;
}
