// Thin wrappers of WebGL 2 objects.

class Program {
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.handle = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, GLSL_HEADER + source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(this.handle, shader);
    }
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.handle));
    this.uniforms = new Map();
    for (let i = gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS); i--; ) {
      const { name, type } = gl.getActiveUniform(this.handle, i);
      this.uniforms.set(name.replace("[0]", ""), { type, location: gl.getUniformLocation(this.handle, name) });
    }
  }

  /** Makes this the current program, and sets those of `values` that it reads. */
  use(values) {
    const gl = this.gl;
    gl.useProgram(this.handle);
    for (const [name, value] of Object.entries(values)) {
      if (!this.uniforms.has(name)) continue;
      const { type, location } = this.uniforms.get(name);
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (Array.isArray(value)) gl[`uniform${value.length}fv`](location, value);
      else if (type === gl.FLOAT) gl.uniform1f(location, value);
      else gl.uniform1i(location, value);
    }
  }
}

/** In the order of the vertex shader's locations. */
const ATTRIBUTE_WIDTHS = { position: 3, normal: 3, uv: 2, colour: 4 };

/** `arrays` has the bytes of some attributes, and perhaps of `indices`. */
function createVertexArray(gl, arrays) {
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  vertexArray.buffers = [];
  const upload = (target, bytes) => {
    vertexArray.buffers.push(gl.createBuffer());
    gl.bindBuffer(target, vertexArray.buffers.at(-1));
    gl.bufferData(target, bytes, gl.STATIC_DRAW);
  };
  Object.entries(ATTRIBUTE_WIDTHS).forEach(([name, width], location) => {
    if (!arrays[name]) return;
    upload(gl.ARRAY_BUFFER, arrays[name]);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
  });
  if (arrays.indices) upload(gl.ELEMENT_ARRAY_BUFFER, arrays.indices);
  return vertexArray;
}

function deleteUpload(gl, upload) {
  if (!upload.buffers) return gl.deleteTexture(upload);
  for (const buffer of upload.buffers) gl.deleteBuffer(buffer);
  gl.deleteVertexArray(upload);
}

function createTexture(gl, picture, { wrap = [gl.REPEAT, gl.REPEAT], filter } = {}) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter ?? gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap[0]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap[1]);
  return texture;
}

function createShadowTarget(gl, size) {
  const texture = gl.createTexture(), framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer };
}
