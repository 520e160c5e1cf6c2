// The controls beside the picture: the keys that the mods read, their menus, settings and vehicles.

const SLIDER_PAUSE_MS = 50, OWN_CHANGE_MS = 600;

class Panel {
  constructor(send) {
    Object.assign(this, { send, shapes: new Map(), controls: new Map(), unsaved: [] });
  }

  show({ mods, keys, pad, readsWholePad, skaterKeys }) {
    const owner = (mod) => (mods.length > 1 ? ` of ${mod.name}` : "");
    this.fill("keys", [keys, pad, readsWholePad], () => [
      section("The mod reads", keyList([...keys, ...pad], readsWholePad ? "the gamepad" : keys.length + pad.length ? "" : "No keys so far.")),
      element("details", "", element("summary", "", "The skater's keys"), ...Object.entries(skaterKeys).map(([use, names]) => keyList(names, use))),
    ]);
    this.fill("menus", mods.map(({ menus }) => menus), () => mods.flatMap((mod) => mod.menus.map(([key, menu]) => this.menu(mod, key, menu))));
    const withoutValues = (name) => JSON.stringify(mods.map((mod) => [mod.id, mod[name]]), (key, item) => (key === "value" ? 0 : item));
    this.fill("settings", withoutValues("settings"), () => mods.filter(({ settings }) => settings.length).map((mod) =>
      section(`Settings${owner(mod)}`, ...mod.settings.map((setting) => this.setting(mod, setting)))));
    this.fill("tuning", withoutValues("vehicles"), () => mods.flatMap((mod) => mod.vehicles.map((vehicle) => this.vehicle(mod, vehicle, owner(mod)))));
    for (const { id, settings, vehicles } of mods) {
      for (const { key, value } of settings) this.controls.get(String([id, key])).show(value);
      for (const { file, numbers } of vehicles) {
        for (const { field, value } of numbers) this.controls.get(String([id, file, field])).show(value);
      }
    }
    byId("pane-tuning").hidden = !mods.some(({ vehicles }) => vehicles.length);
    this.showUnsaved(this.unsaved);
  }

  /** Builds a part again only if its `shape` has changed, so that a slider stays under the pointer. */
  fill(id, shape, build) {
    const text = JSON.stringify(shape);
    if (this.shapes.get(id) !== text) byId(id).replaceChildren(...build());
    this.shapes.set(id, text);
  }

  menu(mod, key, { title, section: group, items }) {
    const below = (parent) => items.filter(([, item]) => item.parent === parent).map(([id, { label, description, enabled }]) => {
      const children = below(id);
      if (children.length) return element("fieldset", "", element("legend", "", label), ...children);
      const node = button("action", () => this.send("click", { mod: mod.id, menu: key, item: id }), label);
      return Object.assign(node, { disabled: !enabled, title: description });
    });
    return section(`Menu: ${group ? `${group} › ` : ""}${title}`, element("div", "menu", ...below(null)));
  }

  setting(mod, { key, label, description, type, min, max, step, choices }) {
    const set = (value) => this.send("set", { mod: mod.id, key, value });
    const control = type === "number" ? numberControl(label, { min, max, step: step ?? "any" }, [min, max], set) : plainControl(label, type, choices, set);
    this.controls.set(String([mod.id, key]), control);
    return Object.assign(control.node, { title: description });
  }

  vehicle(mod, { file, numbers }, owner) {
    const save = button("action", () => this.send("savetuning", { mod: mod.id, file }), `Save to ${file}`);
    save.dataset.saves = [mod.id, file];
    const groups = new Map();
    for (const { field, value, low, high, doc } of numbers) {
      const tune = (to) => this.send("tune", { mod: mod.id, file, field, value: to });
      const control = numberControl(fieldLabel(field), sliderRange(value, low, high), [low, high], tune);
      Object.assign(control.node, { title: doc }).dataset.tunes = [mod.id, file, field];
      this.controls.set(control.node.dataset.tunes, control);
      const group = /^(wheels|engine_audio|rider_safety|bike)\./.exec(field)?.[1] ?? (/^(model|seat|exit|camera|half|collider|inertia)/.test(field) ? "shape, seat and camera" : "");
      groups.set(group, [...(groups.get(group) ?? []), control.node]);
    }
    const folded = [...groups].filter(([name]) => name).map(([name, nodes]) => element("details", "", element("summary", "", name), ...nodes));
    const node = section(file + owner, ...(groups.get("") ?? []), ...folded);
    node.firstChild.append(save);
    return node;
  }

  showUnsaved(unsaved) {
    this.unsaved = unsaved;
    for (const node of byId("tuning").querySelectorAll("[data-saves]")) node.disabled = !unsaved.some((key) => String(key.slice(0, 2)) === node.dataset.saves);
    for (const node of byId("tuning").querySelectorAll("[data-tunes]")) node.classList.toggle("changed", unsaved.some((key) => String(key) === node.dataset.tunes));
  }

  showHeld(levels) {
    for (const node of byId("keys").querySelectorAll("kbd")) node.classList.toggle("held", Boolean(levels.get(node.title)));
  }
}

const section = (title, ...children) => element("section", "", element("h3", "", title), ...children);

function keyList(names, text) {
  const key = (name) => Object.assign(element("kbd", "", name.replace(/^(Key|Digit)(?=.$)/, "").replace(/^Pad/, "Pad ")), { title: name });
  return element("p", "keys", ...names.map(key), text);
}

/** `wheels.0.position.1` as `wheel 1 position y`. */
function fieldLabel(field) {
  return field.replace(/^wheels\.(\d)/, (_, n) => `wheel ${Number(n) + 1}`).replace(/\.(\d)$/, (_, n) => ` ${"xyz"[n]}`).replace(/^(engine_audio|rider_safety|bike)\./, "").replace(".", " ");
}

/** The game's range is far too wide to drag in, so a slider covers the part around the value. */
function sliderRange(value, low, high) {
  const size = Math.abs(value) || Math.min(high - low, 1) / 2, reach = low < 0 ? Math.max(size, 0.5) : 2 * size;
  const step = 10 ** Math.floor(Math.log10(reach / 200)), rounded = (number) => Number(number.toPrecision(6));
  return { min: rounded(Math.ceil(Math.max(low, value - reach) / step - 1e-6) * step), max: Math.min(high, value + reach), step };
}

/** A slider with a box for the exact number. The server's value is not shown while the player changes it. */
function numberControl(label, range, [low, high], onChange) {
  const slider = Object.assign(element("input"), { type: "range", ariaLabel: label, ...range });
  const box = Object.assign(element("input"), { type: "number", ariaLabel: `${label}, exactly`, min: low, max: high, step: "any" });
  let timer = null, changedAt = -Infinity, latest;
  const show = (value) => {
    latest = value;
    if (performance.now() - changedAt >= OWN_CHANGE_MS && document.activeElement !== box) slider.value = box.value = value;
  };
  const change = (value) => {
    slider.value = box.value = value;
    changedAt = performance.now();
    timer ??= setTimeout(() => {
      timer = null;
      onChange(box.valueAsNumber);
      setTimeout(() => show(latest), OWN_CHANGE_MS);
    }, SLIDER_PAUSE_MS);
  };
  slider.addEventListener("input", () => change(slider.valueAsNumber));
  box.addEventListener("change", () => {
    box.blur();
    change(Number.isFinite(box.valueAsNumber) ? clamp(box.valueAsNumber, low, high) : latest);
  });
  return { node: element("div", "control", element("span", "", label), slider, box), show };
}

function plainControl(label, type, choices, onChange) {
  const property = type === "boolean" ? "checked" : "value";
  const input = type === "choice" ? element("select", "", ...choices.map((choice) => new Option(choice, choice)))
    : Object.assign(element("input"), type === "boolean" ? { type: "checkbox" } : { type: "text", maxLength: 128 });
  input.addEventListener("change", () => {
    if (type === "string") input.blur();
    onChange(input[property]);
  });
  const show = (value) => {
    if (type !== "string" || document.activeElement !== input) input[property] = value;
  };
  return { node: element("label", "control", element("span", "", label), input), show };
}
