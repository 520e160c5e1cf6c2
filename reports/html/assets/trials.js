// A card for each trial, with its profiles drawn to scale.

const PROFILE_WIDTH = 300, PROFILE_HEIGHT = 120, PROFILE_MARGIN = 20;

class TrialCards {
  constructor(trials, open) {
    this.cards = new Map();
    let grid;
    for (const trial of trials) {
      if (trial.name === "settle") {
        grid = element("div", "trials");
        byId("trials").append(element("h2", "", `Trials of ${trial.vehicle}`), grid);
      }
      const views = trial.profiles.map((profile) => profileView(profile, PROFILE_WIDTH / trial.profiles.length));
      const node = element("article", `card trial ${trial.tone}`,
        element("div", "head", element("span", "pill", trial.verdict), element("h3", "", trial.name), button("action", () => open(trial), "Replay")),
        element("p", "", trial.figures),
        element("div", "views", ...views.map((view) => view.node)),
        ...trial.findings.flatMap(({ message, help }) => [element("p", "finding", message), element("p", "", `help: ${help}`)]),
      );
      grid.append(node);
      this.cards.set(trial, { node, views });
    }
  }

  show(recording, tick) {
    for (const [trial, { node }] of this.cards) node.classList.toggle("current", trial === recording);
    for (const view of this.cards.get(recording)?.views ?? []) view.show(tick);
  }
}

function profileView({ title, ticks, path, ghosts, ground }, width) {
  const points = [...path, ...ghosts.flat()];
  const range = (values) => [Math.min(...values), Math.max(...values)];
  const [left, right] = range(points.map(([z]) => z));
  const [low, high] = range([...points.map(([, y]) => y), 0]);
  const scale = Math.min((width - PROFILE_MARGIN) / (right - left), (PROFILE_HEIGHT - 2 * PROFILE_MARGIN) / (high - low), 40);
  const place = ([z, y]) => [width / 2 + (z - (left + right) / 2) * scale, PROFILE_HEIGHT - PROFILE_MARGIN - (y - low) * scale];
  const shape = (tag, name, corners) => svgElement(tag, { class: name, points: corners.map(place).join(" ") });
  const metres = [0.5, 1, 2, 5, 10, 20, 50, 100].find((length) => length * scale >= 20) ?? 200;
  const marker = svgElement("circle", { r: 3 });
  const node = svgElement("svg", { viewBox: `0 0 ${width} ${PROFILE_HEIGHT}`, role: "img", "aria-label": title },
    ...(ground ? [shape("polygon", "ground", [...ground, [ground.at(-1)[0], -200], [ground[0][0], -200]])] : []),
    ...ghosts.map((ghost) => shape("polygon", "ghost", ghost)),
    shape("polyline", "path", path),
    svgElement("text", { x: 8, y: 14 }, title),
    svgElement("path", { class: "ruler", d: `M8 ${PROFILE_HEIGHT - 11}v4h${metres * scale}v-4` }),
    svgElement("text", { x: 12 + metres * scale, y: PROFILE_HEIGHT - 6 }, `${metres} m`),
    marker,
  );
  const show = (tick) => {
    const [x, y] = place(path[Math.max(keyAt(ticks, tick), 0)]);
    marker.setAttribute("cx", x);
    marker.setAttribute("cy", y);
  };
  return { node, show };
}
