// Unpacking the embedded recording: its length of JSON, the JSON, then the geometry's bytes.

async function loadReport() {
  const text = atob(byId("data").textContent), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const report = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  report.bytes = ([start, size]) => new Uint8Array(buffer, 4 + length + start, size);
  return report;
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
