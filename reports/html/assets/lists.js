// The log, events and the other lists. A row is [tick, title, detail, tone]; a click goes to its tick.

const ROWS_AT_ONCE = 300;

class Lists {
  constructor(lists, seek) {
    this.seek = seek;
    this.tick = 0;
    const everything = {
      name: "all",
      rows: lists.flatMap(({ rows }) => rows).sort((a, b) => a[0] - b[0]),
      cut: lists.reduce((sum, { cut }) => sum + cut, 0),
    };
    this.tabs = new Map([everything, ...lists].map((list) => [list, this.tabOf(list)]));
    byId("tabs").append(...this.tabs.values());
    byId("filter").addEventListener("input", () => this.open(this.list));
    this.open(lists.find(({ name, rows }) => name === "errors" && rows.length) ?? everything);
  }

  tabOf(list) {
    const tone = ["bad", "warn"].find((name) => list.rows.some((row) => row[3] === name));
    const tab = element("button", "", list.name, element("b", tone, (list.rows.length + list.cut).toLocaleString("en")));
    tab.addEventListener("click", () => this.open(list));
    return tab;
  }

  open(list) {
    this.list = list;
    for (const [other, tab] of this.tabs) tab.setAttribute("aria-pressed", other === list);
    const wanted = byId("filter").value.toLowerCase();
    this.matches = list.rows.filter(([, title, detail]) => `${title} ${detail}`.toLowerCase().includes(wanted));
    this.ticks = this.matches.map(([tick]) => tick);
    this.fill(this.pageOf(this.tick));
  }

  pageOf(tick) {
    return Math.floor(Math.max(keyAt(this.ticks, tick), 0) / ROWS_AT_ONCE) * ROWS_AT_ONCE;
  }

  fill(first) {
    this.first = first;
    this.rows = this.matches.slice(first, first + ROWS_AT_ONCE).map(([tick, title, detail, tone]) => {
      const row = element("button", `row ${tone}`, element("time", "", tick), element("span", "", title));
      if (detail) row.append(element("small", "", detail));
      row.addEventListener("click", () => this.seek(tick));
      return row;
    });
    const turn = (label, count, to) => {
      const button = element("button", "more", `${count.toLocaleString("en")} ${label}`);
      button.addEventListener("click", () => this.fill(to));
      return count > 0 ? [button] : [];
    };
    const end = first + ROWS_AT_ONCE, { cut, rows } = this.list;
    const notes = [
      this.matches.length ? "" : rows.length ? "Nothing matches the filter." : "Nothing in this run.",
      cut ? `${cut.toLocaleString("en")} entries from the middle of the run are left out.` : "",
    ];
    byId("rows").replaceChildren(
      ...notes.filter(Boolean).map((note) => element("p", "note", note)),
      ...turn("earlier", first, first - ROWS_AT_ONCE),
      ...this.rows,
      ...turn("later", this.matches.length - end, end),
    );
    byId("rows").scrollTop = 0;
    this.mark();
  }

  /** Brings the latest row up to `tick` into view. */
  show(tick) {
    const before = keyAt(this.ticks, this.tick), latest = keyAt(this.ticks, tick);
    this.tick = tick;
    if (latest === before) return;
    const onPage = this.ticks.slice(this.first, this.first + ROWS_AT_ONCE).includes(this.ticks[latest]);
    if (!onPage) this.fill(this.pageOf(tick));
    this.mark();
    const row = this.rows.find((node) => node.classList.contains("current")), box = byId("rows");
    if (!row) return;
    const offset = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (offset < 0 || offset > box.clientHeight - 30) box.scrollTop += offset - box.clientHeight / 2;
  }

  mark() {
    const latest = this.ticks[keyAt(this.ticks, this.tick)];
    this.rows.forEach((row, i) => {
      row.classList.toggle("later", this.ticks[this.first + i] > this.tick);
      row.classList.toggle("current", this.ticks[this.first + i] === latest);
    });
  }
}
