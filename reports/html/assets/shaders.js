// GLSL. Positions are relative to the point that the camera looks at.

const GLSL_HEADER = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
const vec3 HORIZON = vec3(0.19, 0.26, 0.37);
const vec3 ZENITH = vec3(0.025, 0.055, 0.14);
vec3 toScreen(vec3 linear) { return pow(max(linear, 0.0), vec3(1.0 / 2.2)); }
`;

const PLACE_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
uniform mat4 camera, model;
uniform float pointSize;
out vec3 vPosition, vNormal;
out vec2 vUv;
out vec4 vColour;
void main() {
  vec3 x = model[0].xyz, y = model[1].xyz, z = model[2].xyz;
  vec3 turned = mat3(cross(y, z), cross(z, x), cross(x, y)) * normal;
  vNormal = dot(turned, turned) > 0.0 ? normalize(turned) : turned;
  vPosition = (model * vec4(position, 1.0)).xyz;
  vUv = uv;
  vColour = colour;
  gl_Position = camera * vec4(vPosition, 1.0);
  gl_PointSize = pointSize;
}`;

const SURFACE_FRAGMENT = `
in vec3 vPosition, vNormal;
in vec2 vUv;
in vec4 vColour;
uniform sampler2D colourMap, emissiveMap;
uniform sampler2DShadow shadowMap;
uniform mat4 sunCamera;
uniform vec4 colour;
uniform vec3 emissive, eye, sun, gridOrigin;
uniform float metallic, roughness, cutoff, shadowTexel, fogDistance;
uniform bool unlit, isGround;
uniform int lightCount;
uniform vec4 lights[48];
out vec4 pixel;

float sunlight(vec3 normal) {
  vec3 place = (sunCamera * vec4(vPosition + normal * shadowTexel * 2.0, 1.0)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(place - 0.5), vec3(0.5)))) return 1.0;
  float lit = 0.0, spread = 0.75 / float(textureSize(shadowMap, 0).x);
  for (int i = 0; i < 4; i++) {
    vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
    lit += textureLod(shadowMap, place + vec3(corner * spread, -0.0002), 0.0);
  }
  return lit / 4.0;
}

// Each light is three vectors: place and range, colour and inner cosine, axis and outer cosine.
vec3 lamplight(vec3 normal) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 3 * lightCount; i += 3) {
    vec3 toLight = lights[i].xyz - vPosition;
    float square = max(dot(toLight, toLight), 0.01), share = square / (lights[i].w * lights[i].w);
    float fade = max(1.0 - share * share, 0.0);
    toLight = normalize(toLight);
    float cone = (dot(-toLight, lights[i + 2].xyz) - lights[i + 2].w) / max(lights[i + 1].w - lights[i + 2].w, 1e-4);
    cone = clamp(cone, 0.0, 1.0);
    sum += lights[i + 1].rgb * max(dot(normal, toLight), 0.0) * fade * fade * cone * cone / square;
  }
  return sum;
}

// A wall that lies in the plane of a line has none, as it would be all speckles.
float gridLines(vec2 place, vec3 facet) {
  vec2 width = max(fwidth(place), 1e-6);
  vec2 line = 1.0 - min(abs(fract(place - 0.5) - 0.5) / width, 1.0);
  line *= (1.0 - smoothstep(0.05, 0.4, width)) * step(abs(facet.xz), vec2(0.995));
  return max(line.x, line.y);
}

void main() {
  vec4 base = colour * vColour * texture(colourMap, vUv);
  vec3 glow = emissive * texture(emissiveMap, vUv).rgb;
  vec3 toEye = normalize(eye - vPosition);
  vec3 facet = normalize(cross(dFdx(vPosition), dFdy(vPosition)));
  vec3 normal = dot(vNormal, vNormal) > 0.01 ? normalize(vNormal) : facet;
  if (dot(normal, facet) < 0.0) normal = -normal;
  if (isGround) {
    vec2 place = vPosition.xz + gridOrigin.xz;
    vec3 tint = mix(vec3(0.95, 0.8, 0.62), vec3(0.27, 0.32, 0.39), smoothstep(0.985, 0.999, abs(facet.y)));
    base.rgb *= tint * (1.0 + 0.4 * gridLines(place, facet) + 0.7 * gridLines(place / 10.0, facet));
  }
  if (base.a < cutoff) discard;
  vec3 shade = base.rgb;
  if (!unlit) {
    float direct = max(dot(normal, sun), 0.0) * sunlight(normal);
    vec3 ambient = mix(vec3(0.16, 0.15, 0.15), vec3(0.34, 0.39, 0.5), normal.y * 0.5 + 0.5);
    ambient += 0.14 * max(dot(normal, toEye), 0.0);
    float smoothness = 1.0 - roughness;
    float gleam = pow(max(dot(normal, normalize(sun + toEye)), 0.0), exp2(2.0 + 7.0 * smoothness));
    float rim = pow(1.0 - max(dot(normal, toEye), 0.0), 4.0);
    shade *= (ambient + vec3(0.78, 0.72, 0.62) * direct + lamplight(normal)) * (1.0 - 0.35 * metallic);
    vec3 sheen = mix(vec3(0.5), base.rgb, metallic) * gleam * direct + HORIZON * rim * 0.6;
    if (!isGround) shade += sheen * smoothness + glow;
  }
  float fog = 1.0 - exp(-distance(eye, vPosition) / fogDistance);
  pixel = vec4(toScreen(mix(shade, HORIZON, fog)), base.a);
}`;

const FLAT_FRAGMENT = `
uniform vec4 colour;
out vec4 pixel;
void main() { pixel = colour; }`;

const DOT_FRAGMENT = `
out vec4 pixel;
void main() {
  float radius = 2.0 * length(gl_PointCoord - 0.5);
  vec3 shade = mix(vec3(1.0, 0.8, 0.2), vec3(0.15, 0.08, 0.0), smoothstep(0.55, 0.75, radius));
  pixel = vec4(shade, 1.0 - smoothstep(0.85, 1.0, radius));
}`;

const SKY_VERTEX = `
out vec2 vScreen;
void main() {
  vScreen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  gl_Position = vec4(vScreen, 1.0, 1.0);
}`;

const SKY_FRAGMENT = `
in vec2 vScreen;
uniform mat4 view;
uniform vec2 spread;
out vec4 pixel;
void main() {
  float height = normalize(vec3(vScreen * spread, -1.0) * mat3(view)).y;
  pixel = vec4(toScreen(mix(ZENITH, HORIZON, exp(-5.0 * max(height, 0.0)))), 1.0);
}`;
