// The profile of `sim --profile`: the costliest functions, and the lines of the costliest callback.

function showProfile({ functions, left, worst }, goTo) {
  const number = (value) => value.toLocaleString("en");
  const table = (headings, rows, costs) => {
    const most = Math.max(...costs, 1);
    const lines = rows.map((cells, i) => {
      const line = element("tr", "", ...cells.map((cell) => element("td", "", cell)));
      line.style.setProperty("--share", `${(100 * costs[i]) / most}%`);
      return line;
    });
    return element("div", "card", element("table", "", element("tr", "", ...headings.map((text) => element("th", "", text))), ...lines));
  };
  byId("profile").append(
    element("h2", "", "Profile, in Lua instructions"),
    table(["Function", "Calls", "Self", "Total"],
      functions.map((row) => [row.place, ...[row.calls, row.self, row.total].map(number)]), functions.map((row) => row.self)),
    ...(left ? [element("p", "note", `${number(left)} cheaper functions are left out; --format json lists them.`)] : []),
  );
  if (!worst) return;
  byId("profile").append(
    element("h2", "", `The costliest callback: ${worst.callback}, ${number(worst.instructions)} instructions `, button("action", () => goTo(worst.tick), `Go to tick ${worst.tick}`)),
    table(["Line", "Instructions"], worst.lines.map((row) => [row.place, number(row.instructions)]), worst.lines.map((row) => row.instructions)),
  );
}
