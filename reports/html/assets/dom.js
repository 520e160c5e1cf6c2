// Building elements. Strings become text nodes, so a mod's text is never read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", onClick);
  return node;
}

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** Gives a canvas one pixel for each of the screen's. */
function fitCanvas(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** An empty 2D context that measures in CSS pixels. */
function blankContext(canvas) {
  fitCanvas(canvas);
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

function onDrag(target, listener) {
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    listener(event, 0, 0);
    let last = event;
    target.onpointermove = (move) => {
      listener(move, move.clientX - last.clientX, move.clientY - last.clientY);
      last = move;
    };
  });
  target.addEventListener("lostpointercapture", () => (target.onpointermove = null));
}
