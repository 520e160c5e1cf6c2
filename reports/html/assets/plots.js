// Plots over a range of ticks. A series has `at(tick)`, which is NaN where there is no value.

const AXIS_WIDTH = 52;
const SERIES_COLOURS = ["accent", "good", "warn"];

class Plot {
  constructor(title, unit, series, seek) {
    Object.assign(this, { unit, series, range: [0, 0] });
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
      const [first, last] = this.range, share = (event.clientX - left - AXIS_WIDTH) / (width - AXIS_WIDTH);
      seek(Math.round(first + clamp(share, 0, 1) * (last - first)));
    });
  }

  shareOf(tick) {
    return clamp((tick - this.range[0]) / (this.range[1] - this.range[0] || 1), 0, 1);
  }

  show(tick) {
    this.cursor.style.left = `calc(${AXIS_WIDTH}px + (100% - ${AXIS_WIDTH}px) * ${this.shareOf(tick)})`;
    this.series.forEach(({ at, label }, i) => {
      const value = at(Math.floor(tick));
      this.readings[i].textContent = label(value, Math.floor(tick));
    });
  }

  /** The lowest and the highest value under each pixel, so that a one-tick spike still shows. */
  columns({ at }, width) {
    const columns = [];
    for (let tick = this.range[0]; tick <= this.range[1]; tick++) {
      const x = Math.round(this.shareOf(tick) * width), value = at(tick), last = columns.at(-1);
      if (Number.isNaN(value)) continue;
      if (last?.x === x) Object.assign(last, { low: Math.min(last.low, value), high: Math.max(last.high, value), end: value, tick });
      else columns.push({ x, low: value, high: value, end: value, tick, joined: last?.tick === tick - 1 });
    }
    return columns;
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
      context.fillText(`${Number(mark.toPrecision(6))}${this.unit}`, AXIS_WIDTH - 6, yOf(mark));
    }
    traces.forEach((columns, i) => {
      context.beginPath();
      for (const { x, low, high, end, joined } of columns) {
        context[joined ? "lineTo" : "moveTo"](AXIS_WIDTH + x, yOf(low));
        context.lineTo(AXIS_WIDTH + x, yOf(high));
        context.lineTo(AXIS_WIDTH + x, yOf(end));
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

/** `subject` gives the node to plot. */
function subjectPlots(subject, seek) {
  const plot = (title, unit, digits, read) => new Plot(title, unit, [{
    at: (tick) => (subject() && isShown(subject(), tick) ? read(subject(), tick) : NaN),
    label: (value) => (Number.isNaN(value) ? "–" : value.toFixed(digits) + unit),
  }], seek);
  return [plot("Speed", " m/s", 1, (node, tick) => node.speed(tick)[0]), plot("Height", " m", 2, (node, tick) => node.translation(tick)[1])];
}

/** `shares` give the percentages of the three limits that a tick used. */
function budgetPlot(mod, shares, seek) {
  return new Plot(mod ? `Budget of ${mod}` : "Budget use", "%", ["instructions", "commands", "memory"].map((name, i) => ({
    at: shares[i],
    label: (percent) => `${name} ${Number.isNaN(percent) ? "–" : `${percent.toFixed(percent < 10 ? 1 : 0)}%`}`,
  })), seek);
}

/** A number or a boolean is one line, and a list one for each of its first three. Anything else is only read out. */
function tracePlot(expression, valueAt, seek) {
  const text = (value) => JSON.stringify(value ?? null, (_, item) => (typeof item === "number" ? Number(item.toPrecision(5)) : item));
  const plot = new Plot(expression, "", SERIES_COLOURS.map((_, i) => ({
    at: (tick) => {
      const value = [valueAt(tick)].flat()[i];
      return ["number", "boolean"].includes(typeof value) ? Number(value) : NaN;
    },
    label: (_, tick) => (i ? "" : text(valueAt(tick)).replace(/^null$/, "nil").slice(0, 60)),
  })), seek);
  plot.node.classList.add("trace");
  return plot;
}
