// Plots over the whole recording. A series has `at(tick)`, which is NaN where there is no value.

const AXIS_WIDTH = 34, PEAK_WIDTH = 8;
const SERIES_COLOURS = ["accent", "good", "warn"];

class Plot {
  constructor(title, series, ticks, seek) {
    Object.assign(this, { series, ticks });
    this.canvas = element("canvas");
    this.cursor = element("div", "cursor");
    this.readings = series.map((_, i) => {
      const reading = element("span");
      reading.style.color = themeColour(SERIES_COLOURS[i]);
      return reading;
    });
    const area = element("div", "area", this.canvas, this.cursor);
    const caption = element("figcaption", "", element("b", "", title), ...this.readings);
    this.node = element("figure", series.length > 1 ? "card plot wide" : "card plot", caption, area);
    onDrag(area, (event) => {
      const { left, width } = area.getBoundingClientRect();
      seek(Math.round(((event.clientX - left - AXIS_WIDTH) / (width - AXIS_WIDTH)) * ticks));
    });
  }

  show(tick) {
    this.cursor.style.left = `calc(${AXIS_WIDTH}px + (100% - ${AXIS_WIDTH}px) * ${tick / (this.ticks || 1)})`;
    this.series.forEach(({ at, label }, i) => {
      const value = at(Math.floor(tick));
      this.readings[i].textContent = Number.isNaN(value) ? "–" : label(value);
    });
  }

  /** The lowest and the highest value under each pixel, so that a one-tick spike still shows. */
  columns({ at, peaksOnly }, width) {
    const columns = [], pixels = peaksOnly ? PEAK_WIDTH : 1;
    for (let tick = 0; tick <= this.ticks; tick++) {
      const x = Math.round(((tick / (this.ticks || 1)) * width) / pixels) * pixels, value = at(tick), last = columns.at(-1);
      if (Number.isNaN(value)) continue;
      if (last?.x === x) Object.assign(last, { low: Math.min(last.low, value), high: Math.max(last.high, value), tick });
      else columns.push({ x, low: value, high: value, tick, joined: last?.tick === tick - 1 });
    }
    return peaksOnly ? columns.map((column) => ({ ...column, low: column.high })) : columns;
  }

  draw() {
    const context = blankContext(this.canvas), { clientWidth, clientHeight } = this.canvas;
    const traces = this.series.map((series) => this.columns(series, clientWidth - AXIS_WIDTH));
    const lows = traces.flat().map((column) => column.low), highs = traces.flat().map((column) => column.high);
    const marks = lows.length ? axisMarks(Math.min(...lows), Math.max(...highs)) : axisMarks(0, 1);
    const yOf = (value) => clientHeight - 6 - ((value - marks[0]) / (marks.at(-1) - marks[0])) * (clientHeight - 12);
    Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "right", textBaseline: "middle" });
    for (const mark of marks) {
      context.fillStyle = themeColour("line");
      context.fillRect(AXIS_WIDTH, Math.round(yOf(mark)), clientWidth, 1);
      context.fillStyle = themeColour("faint");
      context.fillText(String(Number(mark.toPrecision(6))), AXIS_WIDTH - 6, yOf(mark));
    }
    traces.forEach((columns, i) => {
      context.beginPath();
      for (const { x, low, high, joined } of columns) {
        context[joined ? "lineTo" : "moveTo"](AXIS_WIDTH + x, yOf(low));
        context.lineTo(AXIS_WIDTH + x, yOf(high));
      }
      Object.assign(context, { strokeStyle: themeColour(SERIES_COLOURS[i]), lineWidth: 1.5, lineJoin: "round" });
      context.stroke();
    });
  }
}

/** Round numbers that enclose a range, which is taken to be at least half a unit. */
function axisMarks(low, high) {
  const rough = Math.max(high - low, 0.5) / 3, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step), last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
}

function plotsOf(recording, subject, seek) {
  const plots = [];
  const add = (title, series) => plots.push(new Plot(title, series, recording.ticks, seek));
  if (subject) {
    const whileShown = (read) => (tick) => (isShown(subject, tick) ? read(tick) : NaN);
    add("Speed", [{ at: whileShown((tick) => subject.speed(tick)[0]), label: (v) => `${v.toFixed(1)} m/s` }]);
    add("Height", [{ at: whileShown((tick) => subject.translation(tick)[1]), label: (v) => `${v.toFixed(2)} m` }]);
  }
  for (const { mod, uses } of recording.budgets ?? []) {
    add(recording.budgets.length > 1 ? `Budget of ${mod}` : "Budget use", uses.map(({ name, limit, width, values }) => ({
      at: (tick) => (100 * (values[Math.floor(tick / width)] ?? 0)) / limit,
      label: (percent) => `${name} ${percent.toFixed(percent < 10 ? 1 : 0)}%`,
      peaksOnly: true,
    })));
  }
  return plots;
}
