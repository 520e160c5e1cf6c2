// Text rows and canvases, laid out as on a screen of at least 800 by 720 pixels.

const SCREEN_WIDTH = 800, SCREEN_HEIGHT = 720;
/** Rows keep a size that can be read, and wrap where they then do not fit. */
const ROW_PIXELS = 19, MIN_ROW_PIXELS = 11;

class Hud {
  constructor(root) {
    this.root = root;
    this.shown = [];
  }

  fit({ clientWidth, clientHeight }) {
    const scale = Math.min(clientWidth / SCREEN_WIDTH, clientHeight / SCREEN_HEIGHT);
    const size = { width: `${clientWidth / scale}px`, height: `${clientHeight / scale}px` };
    Object.assign(this.root.style, size, { transform: `scale(${scale})`, fontSize: `${Math.max(ROW_PIXELS, MIN_ROW_PIXELS / scale)}px` });
  }

  /** Each element has a `kind`, and `at(tick)` gives its content or nothing. */
  show(elements, tick) {
    const values = elements.map(({ at }) => at(tick) ?? null);
    if (values.length === this.shown.length && values.every((value, i) => value === this.shown[i])) return;
    this.shown = values;
    const of = (kind) => values.filter((value, i) => value !== null && elements[i].kind === kind);
    const rows = of("text").map((text) => element("p", "text", text));
    this.root.replaceChildren(...of("canvas").map(hudCanvas), ...rows);
  }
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
