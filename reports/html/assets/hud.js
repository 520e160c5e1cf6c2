// Text rows and canvases, laid out as on a screen that is 720 pixels high.

const SCREEN_HEIGHT = 720;

class Hud {
  constructor(root, elements) {
    this.root = root;
    this.elements = elements.map((source) => ({ kind: source.kind, at: stepReader(source) }));
    this.shown = [];
  }

  fit(stage) {
    const scale = stage.clientHeight / SCREEN_HEIGHT;
    const size = { width: `${stage.clientWidth / scale}px`, height: `${SCREEN_HEIGHT}px` };
    Object.assign(this.root.style, size, { transform: `scale(${scale})` });
  }

  show(tick) {
    const values = this.elements.map(({ at }) => at(tick) ?? null);
    if (values.every((value, i) => value === this.shown[i])) return;
    this.shown = values;
    const of = (kind) => values.filter((value, i) => value !== null && this.elements[i].kind === kind);
    this.root.replaceChildren(...of("canvas").map(hudCanvas), ...of("text").map(hudRow));
  }
}

function hudRow(text, row) {
  const node = element("div", "text", text);
  node.style.top = `${16 + 28 * row}px`;
  return node;
}

function hudCanvas({ anchor, offset, size, scale, items }) {
  const pixels = (value) => `${value * scale}px`;
  const node = element("div", "canvas", ...items.map((item) => {
    const part = element("div", "", item.type === "text" ? item.text : "");
    const colour = `color(srgb ${item.color.slice(0, 3).join(" ")} / ${item.color[3]})`;
    const [left, top] = item.position.map(pixels), [width, height] = item.size.map(pixels);
    Object.assign(part.style, { left, top, width, height, fontSize: pixels(item.font_size) });
    part.style[item.type === "text" ? "color" : "background"] = colour;
    return part;
  }));
  const [vertical, horizontal] = anchor.split("_"), [width, height] = size.map(pixels);
  Object.assign(node.style, { width, height, [horizontal]: `${offset[0]}px`, [vertical]: `${offset[1]}px` });
  return node;
}
