// Unpacking what skatemod sends: the length of some JSON, the JSON, then the bytes that it points into.

function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const content = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  content.bytes = ([start, size]) => new Uint8Array(buffer, 4 + length + start, size);
  return content;
}

/** Meshes, materials and images by id. Nodes hold the objects, so dropping an id harms none of them. */
class Geometry {
  constructor() {
    Object.assign(this, { meshes: new Map(), materials: new Map(), images: new Map() });
  }

  /** Resolves when the images are decoded. One that cannot be is drawn white. */
  add({ meshes, materials, images, bytes }) {
    const decoding = images.map(({ id, data, type }) => {
      const image = {}, options = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
      this.images.set(id, image);
      return createImageBitmap(new Blob([bytes(data)], { type }), options).then((bitmap) => (image.bitmap = bitmap), () => {});
    });
    for (const material of materials) {
      for (const map of [material.colourMap, material.emissiveMap]) if (map) map.image = this.images.get(map.image);
      this.materials.set(material.id, material);
    }
    for (const { id, material, reach, ...spans } of meshes) {
      const arrays = Object.fromEntries(Object.entries(spans).map(([name, span]) => [name, bytes(span)]));
      this.meshes.set(id, { arrays, reach, material: this.materials.get(material) });
    }
    return Promise.all(decoding);
  }

  keepOnly(ids) {
    const kept = new Set(ids);
    for (const table of [this.meshes, this.materials, this.images]) {
      for (const id of table.keys()) if (!kept.has(id)) table.delete(id);
    }
  }
}

function summed(differences, step = 1) {
  let total = 0;
  return Float64Array.from(differences, (difference) => (total += difference) * step);
}

/** The index of the last of `ticks` that is not after `tick`, or -1. */
function keyAt(ticks, tick) {
  let low = 0, high = ticks.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ticks[middle] <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A channel as a function from the tick to its numbers. */
function channelReader(channel) {
  if (Array.isArray(channel)) return () => channel;
  const ticks = summed(channel.ticks);
  const columns = channel.columns.map((column) => summed(column, channel.step));
  return (tick) => {
    const key = Math.max(keyAt(ticks, tick), 0);
    const holds = channel.stepped || key === ticks.length - 1 || tick <= ticks[key];
    if (holds) return columns.map((column) => column[key]);
    const share = (tick - ticks[key]) / (ticks[key + 1] - ticks[key]);
    return columns.map((column) => column[key] + (column[key + 1] - column[key]) * share);
  };
}

/** For values that are not blended. Gives undefined before the first. */
function stepReader({ ticks, values }) {
  const keys = summed(ticks);
  return (tick) => values[keyAt(keys, tick)];
}
