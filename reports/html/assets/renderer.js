// Draws one moment: a shadow map, the sky, surfaces, then colliders and contact points on top.

const SHADOW_PIXELS = 2048;
const SUN = normalised([-0.55, 0.8, -0.25]);
const MAX_LIGHTS = 16;
const DRAWS_BETWEEN_SWEEPS = 120;
const COLLIDER_COLOUR = [0.25, 0.95, 0.7];

class Renderer {
  constructor(gl) {
    Object.assign(this, { gl, draws: 0 });
    this.surface = new Program(gl, PLACE_VERTEX, SURFACE_FRAGMENT);
    this.flat = new Program(gl, PLACE_VERTEX, FLAT_FRAGMENT);
    this.dots = new Program(gl, PLACE_VERTEX, DOT_FRAGMENT);
    this.sky = new Program(gl, SKY_VERTEX, SKY_FRAGMENT);
    this.shadow = createShadowTarget(gl, SHADOW_PIXELS);
    this.white = createTexture(gl, new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    this.points = createVertexArray(gl, { position: new Float32Array(3) });
    this.pointBuffer = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
    this.uploaded = new Map();
    gl.vertexAttrib4f(3, 1, 1, 1, 1);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** `eye` is relative to `target`, and `layers` says what is switched on. Returns the name tags in view. */
  draw({ items, points, lights, tags }, { target, eye, focal }, layers) {
    const gl = this.gl, distance = Math.hypot(...eye);
    const visible = items.filter((item) => layers[item.node.layer] ?? true);
    const colliders = visible.filter((item) => item.node.layer === "collider");
    const surfaces = visible.filter((item) => item.node.layer !== "collider");
    const solid = surfaces.filter((item) => !this.isClear(item));
    const away = (item) => Math.hypot(...addScaled(columnOf(item.matrix, 3), eye, -1));
    const clear = surfaces.filter((item) => this.isClear(item)).sort((a, b) => away(b) - away(a));

    const shadows = this.drawShadows(solid, Math.max(14, 2.5 * distance));
    fitCanvas(gl.canvas);
    const { width, height } = gl.canvas, view = lookFrom(eye);
    const fogDistance = 120 + 6 * distance;
    const lens = perspective(focal, width / height, distance / 25, 8 * fogDistance);
    const camera = multiply(lens, view);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.sky.use({ view, spread: [width / height / focal, 1 / focal] });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    gl.activeTexture(gl.TEXTURE2);
    gl.bindTexture(gl.TEXTURE_2D, this.shadow.texture);
    const units = { colourMap: 0, emissiveMap: 1, shadowMap: 2 };
    const gridOrigin = target.map((metres) => metres % 10);
    this.surface.use({ camera, eye, sun: SUN, gridOrigin, fogDistance, ...shadows, ...units, ...lightUniforms(lights) });
    for (const item of solid) this.drawSurface(item);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    gl.enable(gl.POLYGON_OFFSET_FILL); // skid marks and the like lie flat on the ground
    gl.polygonOffset(-1, -2);
    for (const item of clear) this.drawSurface(item);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.disable(gl.CULL_FACE);
    for (const item of colliders) this.drawCollider(item, camera);
    if (layers.contacts && points.length) this.drawPoints(points, camera);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
    if (++this.draws % DRAWS_BETWEEN_SWEEPS === 0) this.sweep();
    return tags.flatMap((tag) => {
      const [x, y] = transform(camera, tag.position), depth = -transform(view, tag.position)[2];
      return depth > 0 ? [{ ...tag, x: 0.5 + x / depth / 2, y: 0.5 - y / depth / 2 }] : [];
    });
  }

  isClear(item) {
    return item.tint[3] < 0.999 || item.mesh.material.blend;
  }

  drawShadows(items, reach) {
    const gl = this.gl;
    const sunCamera = multiply(orthographic(reach, 8 * reach), lookFrom(SUN.map((v) => v * 4 * reach)));
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadow.framebuffer);
    gl.viewport(0, 0, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const item of items.filter(({ node }) => node.layer !== "ground")) {
      this.flat.use({ camera: sunCamera, model: item.matrix });
      this.drawTriangles(item);
    }
    return { sunCamera, shadowTexel: (2 * reach) / SHADOW_PIXELS };
  }

  drawSurface(item) {
    const gl = this.gl, material = item.mesh.material;
    const { colourMap, emissiveMap, colour, doubleSided, ...values } = material;
    [colourMap, emissiveMap].forEach((map, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      const picture = map?.image.bitmap;
      gl.bindTexture(gl.TEXTURE_2D, picture ? this.once(map, () => createTexture(gl, picture, map)) : this.white);
    });
    gl[doubleSided ? "disable" : "enable"](gl.CULL_FACE);
    gl.frontFace(mirrors(item.matrix) ? gl.CW : gl.CCW);
    this.surface.use({
      ...values,
      colour: colour.map((value, i) => value * item.tint[i]),
      model: item.matrix,
      isGround: item.node.layer === "ground",
    });
    this.drawTriangles(item);
  }

  /** Its edges show faintly through whatever is in front. */
  drawCollider(item, camera) {
    const gl = this.gl, outline = item.node.outline;
    this.flat.use({ camera, model: item.matrix, colour: [...COLLIDER_COLOUR, 0.035] });
    this.drawTriangles(item);
    gl.bindVertexArray(this.once(outline, () => createVertexArray(gl, { position: outline })));
    for (const [test, alpha] of [[gl.GREATER, 0.14], [gl.LEQUAL, 0.6]]) {
      gl.depthFunc(test);
      this.flat.use({ colour: [...COLLIDER_COLOUR, alpha] });
      gl.drawArrays(gl.LINES, 0, outline.length / 12);
    }
  }

  drawPoints(points, camera) {
    const gl = this.gl;
    gl.disable(gl.DEPTH_TEST);
    this.dots.use({ camera, model: placement(), pointSize: 10 * devicePixelRatio });
    gl.bindVertexArray(this.points);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.pointBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(points), gl.DYNAMIC_DRAW);
    gl.drawArrays(gl.POINTS, 0, points.length / 3);
  }

  drawTriangles({ mesh, count }) {
    const gl = this.gl;
    gl.bindVertexArray(this.once(mesh, () => createVertexArray(gl, mesh.arrays)));
    gl.drawElements(gl.TRIANGLES, Math.min(count ?? Infinity, mesh.arrays.indices.length / 4), gl.UNSIGNED_INT, 0);
  }

  /** The copy of `key` on the graphics card. */
  once(key, create) {
    if (!this.uploaded.has(key)) this.uploaded.set(key, { upload: create() });
    return Object.assign(this.uploaded.get(key), { used: this.draws }).upload;
  }

  /** Frees what has not been drawn since the last sweep. */
  sweep() {
    for (const [key, { upload, used }] of this.uploaded) {
      if (used >= this.draws - DRAWS_BETWEEN_SWEEPS) continue;
      deleteUpload(this.gl, upload);
      this.uploaded.delete(key);
    }
  }
}

/** The lights nearest to the camera's target. `values` are a frame's `light` channel. */
function lightUniforms(lights) {
  const away = ({ matrix }) => Math.hypot(...columnOf(matrix, 3));
  const nearest = lights.sort((a, b) => away(a) - away(b)).slice(0, MAX_LIGHTS);
  const packed = nearest.flatMap(({ matrix, values: [r, g, b, range, inner, outer, ...direction] }) => {
    const position = columnOf(matrix, 3), axis = normalised(addScaled(transform(matrix, direction), position, -1));
    return [...position, range, r, g, b, inner, ...axis, outer];
  });
  return nearest.length ? { lightCount: nearest.length, lights: packed } : { lightCount: 0 };
}
