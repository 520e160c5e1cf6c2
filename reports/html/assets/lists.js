// The log, events and the other lists. A click on a row goes to its tick.

const ROWS_AT_ONCE = 300;

/** A mod that stops takes its things with it, so an error's row leads to the tick before. */
function rowOf(list, [tick, title, detail, tone]) {
  return { tick, title, detail, tone, goesTo: list === "errors" ? Math.max(tick - 1, 0) : tick };
}

class Lists {
  constructor(seek) {
    Object.assign(this, { seek, tick: 0, name: "all", chosen: null });
    byId("filter").addEventListener("input", () => this.open(this.name));
    byId("rows").addEventListener("keydown", (event) => this.onKey(event));
  }

  /** Each list is {name, rows, cut}. The open tab stays open if there is still one of its name. */
  load(lists, name = this.name) {
    const everything = {
      name: "all",
      rows: lists.flatMap(({ rows }) => rows).sort((a, b) => a.goesTo - b.goesTo || a.tick - b.tick),
      cut: lists.reduce((sum, { cut }) => sum + cut, 0),
    };
    this.lists = new Map([everything, ...lists].map((list) => [list.name, list]));
    const names = [...this.lists.keys()];
    if (String(names) !== String([...(this.tabs?.keys() ?? [])])) {
      this.tabs = new Map(names.map((each) => [each, button("", () => this.open(each), each, element("b"))]));
      byId("tabs").replaceChildren(...this.tabs.values());
    }
    for (const { name: each, rows, cut } of this.lists.values()) {
      const className = ["bad", "warn"].find((tone) => rows.some((row) => row.tone === tone)) ?? "";
      Object.assign(this.tabs.get(each).lastChild, { className, textContent: (rows.length + cut).toLocaleString("en") });
    }
    this.open(this.lists.has(name) ? name : "all");
  }

  open(name) {
    this.name = name;
    for (const [other, tab] of this.tabs) tab.setAttribute("aria-pressed", other === name);
    this.matches = this.lists.get(name).rows.filter(rowFilter(byId("filter").value));
    this.ticks = this.matches.map(({ goesTo }) => goesTo);
    this.first = null;
    this.reveal();
  }

  /** The index of the row that was clicked, for as long as its tick is shown; else of the latest so far. */
  current() {
    const chosen = this.chosen?.goesTo === this.tick ? this.matches.indexOf(this.chosen) : -1;
    return chosen >= 0 ? chosen : keyAt(this.ticks, this.tick);
  }

  show(tick) {
    const before = [this.current(), keyAt(this.ticks, this.tick)];
    this.tick = Math.floor(tick);
    if (String(before) !== String([this.current(), keyAt(this.ticks, this.tick)])) this.reveal();
  }

  /** Brings the current row into view. */
  reveal() {
    const index = Math.max(this.current(), 0), first = index - (index % ROWS_AT_ONCE);
    if (first !== this.first) this.fill(first);
    this.mark();
    const row = this.nodes[index - first], box = byId("rows");
    if (!row) return;
    const offset = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (offset < 0 || offset > box.clientHeight - 30) box.scrollTop += offset - box.clientHeight / 2;
  }

  choose(row) {
    Object.assign(this, { chosen: row, tick: row.goesTo });
    this.reveal();
    this.seek(row.goesTo);
  }

  onKey(event) {
    const index = this.nodes.indexOf(event.target), last = this.matches.length - 1;
    const to = { ArrowUp: this.first + index - 1, ArrowDown: this.first + index + 1, Home: 0, End: last }[event.code];
    if (index < 0 || to === undefined || event.defaultPrevented) return;
    event.preventDefault();
    this.choose(this.matches[clamp(to, 0, last)]);
    this.nodes[clamp(to, 0, last) - this.first].focus();
  }

  fill(first) {
    this.first = first;
    this.nodes = this.matches.slice(first, first + ROWS_AT_ONCE).map((row) => {
      row.node ??= button(`row ${row.tone}`, () => this.choose(row),
        element("time", "", row.tick), element("span", "", row.title), ...(row.detail ? [element("small", "", row.detail)] : []));
      return row.node;
    });
    const turn = (label, count, to) => count > 0 ? [button("more", () => {
      this.fill(to);
      this.mark();
    }, `${count.toLocaleString("en")} ${label}`)] : [];
    const end = first + ROWS_AT_ONCE, { cut, rows } = this.lists.get(this.name);
    const notes = [
      this.matches.length ? "" : rows.length ? "Nothing matches the filter." : "Nothing to list.",
      cut ? `${cut.toLocaleString("en")} entries are left out.` : "",
    ];
    byId("rows").replaceChildren(
      ...notes.filter(Boolean).map((note) => element("p", "note", note)),
      ...turn("earlier", first, first - ROWS_AT_ONCE),
      ...this.nodes,
      ...turn("later", this.matches.length - end, end),
    );
    byId("rows").scrollTop = 0;
  }

  /** The list is one tab stop, and the up and down arrows move within it. */
  mark() {
    const current = this.current() - this.first, stop = clamp(current, 0, this.nodes.length - 1);
    this.nodes.forEach((node, i) => {
      node.classList.toggle("later", this.ticks[this.first + i] > this.tick);
      node.classList.toggle("current", i === current);
      node.tabIndex = i === stop ? 0 : -1;
    });
  }
}

/** A filter matches a row's text, its tick, or as `100-200` a range of ticks. */
function rowFilter(text) {
  const wanted = text.trim().toLowerCase(), range = /^(?:tick\s*)?(\d+)(?:\s*-\s*(\d+))?$/.exec(wanted);
  return ({ tick, title, detail }) =>
    (range && tick >= range[1] && tick <= (range[2] ?? range[1])) || `${title} ${detail}`.toLowerCase().includes(wanted);
}
