// Vectors are arrays of three numbers, and matrices of sixteen in column-major order.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const addScaled = (a, b, factor) => a.map((value, i) => value + b[i] * factor);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const columnOf = (matrix, index) => matrix.slice(4 * index, 4 * index + 3);
const mirrors = (m) => dot(cross(columnOf(m, 0), columnOf(m, 1)), columnOf(m, 2)) < 0;

function normalised(vector) {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

function placement(translation = [0, 0, 0], rotation = [0, 0, 0, 1], [a, b, c] = [1, 1, 1]) {
  const [x, y, z, w] = normalised(rotation);
  return [
    a * (1 - 2 * (y * y + z * z)), a * 2 * (x * y + z * w), a * 2 * (x * z - y * w), 0,
    b * 2 * (x * y - z * w), b * (1 - 2 * (x * x + z * z)), b * 2 * (y * z + x * w), 0,
    c * 2 * (x * z + y * w), c * 2 * (y * z - x * w), c * (1 - 2 * (x * x + y * y)), 0,
    ...translation, 1,
  ];
}

function multiply(a, b) {
  return b.map((_, i) => {
    const row = i % 4, top = i - row;
    return a[row] * b[top] + a[row + 4] * b[top + 1] + a[row + 8] * b[top + 2] + a[row + 12] * b[top + 3];
  });
}

function transform(m, [x, y, z]) {
  return [0, 1, 2].map((i) => m[i] * x + m[i + 4] * y + m[i + 8] * z + m[i + 12]);
}

/** The view from `eye` towards the origin. */
function lookFrom(eye) {
  const back = normalised(eye), right = normalised(cross([0, 1, 0], back)), up = cross(back, right);
  const turn = [0, 1, 2].flatMap((i) => [right[i], up[i], back[i], 0]);
  return [...turn, 0, 0, -Math.hypot(...eye), 1];
}

function perspective(focal, aspect, near, far) {
  const depth = 1 / (near - far);
  return [focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, (far + near) * depth, -1, 0, 0, 2 * far * near * depth, 0];
}

function orthographic(halfSize, far) {
  return [1 / halfSize, 0, 0, 0, 0, 1 / halfSize, 0, 0, 0, 0, -2 / far, 0, 0, 0, -1, 1];
}
