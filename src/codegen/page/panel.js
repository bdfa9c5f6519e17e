// The controls, and the map of each uniform's bytes. The shader's own words enter only as text nodes.

const FIELDS_AT_ONCE = 48;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function formatNumber(number) {
  if (Number.isInteger(number) && Math.abs(number) < 1e10) return String(number);
  return String(Number(number.toPrecision(Math.abs(number) < 1 ? 3 : 4)));
}

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

// Without a @range, a slider reaches to a round number past the first value.
function guessRange(type, numbers) {
  const largest = Math.max(...numbers.map(Math.abs), scalarTypes[type].whole ? 10 : 1);
  const most = 10 ** Math.ceil(Math.log10(largest));
  const signed = type !== "u32" && (numbers.length > 1 || numbers[0] < 0);
  return [signed ? -most : 0, most];
}

// A knob is one number that the user can change: {label, type, get(), set(number), driven()}.
class Panel {
  constructor(scene, values, { onValue, onOverride }) {
    Object.assign(this, { values, onValue, refreshers: [] });
    const sections = document.getElementById("sections");
    scene.resources.forEach(
      (resource, index) => resource.fields && sections.append(this.uniformSection(resource, index)),
    );
    const overrides = scene.overrides.filter(({ fixed }) => !fixed);
    if (overrides.length) sections.append(this.overrideSection(overrides, onOverride));

    const fold = document.getElementById("fold");
    const show = (shown) => {
      sections.hidden = !shown;
      fold.ariaExpanded = shown;
      this.refresh();
    };
    this.sections = sections;
    fold.hidden = !sections.firstChild;
    fold.onclick = () => show(sections.hidden);
    show(!matchMedia("(max-width: 640px)").matches);
  }

  refresh() {
    if (!this.sections.hidden) for (const refresh of this.refreshers) refresh();
  }

  // Calls `show` whenever what `get` gives has changed.
  watch(get, show) {
    let last;
    const refresh = () => {
      const now = get();
      if (now !== last) show((last = now));
    };
    this.refreshers.push(refresh);
    refresh();
  }

  // ---- Inputs

  input(knob, properties) {
    const step = scalarTypes[knob.type].whole ? 1 : "any";
    const input = element("input", { ariaLabel: knob.label, step, ...properties });
    input.oninput = () => Number.isFinite(input.valueAsNumber) && knob.set(input.valueAsNumber);
    return input;
  }

  numberBox(knob) {
    const input = this.input(knob, { type: "number" });
    const typing = () => document.activeElement === input;
    this.watch(
      () => (typing() ? null : formatNumber(knob.get())),
      (text) => text && (input.value = text),
    );
    this.watch(knob.driven, (driven) => input.classList.toggle("driven", driven));
    input.onblur = () => this.refresh();
    return input;
  }

  slider(knob, [min, max]) {
    const input = this.input(knob, { type: "range", min, max });
    this.watch(knob.get, (number) => {
      input.value = number;
      input.style.setProperty("--filled", `${(100 * (number - min)) / (max - min)}%`);
    });
    return element("div", { className: "slider" }, input, this.numberBox(knob));
  }

  colorWell(label, knobs) {
    const input = element("input", { type: "color", ariaLabel: label });
    this.watch(
      () => "#" + toHex(knobs.map((knob) => Math.round(255 * clamp(knob.get(), 0, 1)))),
      (hex) => (input.value = hex),
    );
    input.oninput = () =>
      input.value.match(/\w\w/g).forEach((hex, i) => knobs[i].set(parseInt(hex, 16) / 255));
    return input;
  }

  checkBox(knob) {
    const input = element("input", { type: "checkbox", ariaLabel: knob.label, checked: knob.get() !== 0 });
    input.oninput = () => knob.set(Number(input.checked));
    return input;
  }

  inputs({ path, type, look, range }, knobs) {
    if (type === "bool") return [this.checkBox(knobs[0])];
    if (look === "fed") {
      const output = element("output", { ariaLabel: path, ariaLive: "off" });
      this.watch(
        () => knobs.map((knob) => formatNumber(knob.get())).join(", "),
        (text) => (output.value = text),
      );
      return [output];
    }
    if (look === "color")
      return [this.colorWell(path, knobs.slice(0, 3)), ...knobs.map((knob) => this.numberBox(knob))];
    if (look === "column" || (knobs.length > 2 && !range)) return knobs.map((knob) => this.numberBox(knob));
    range ??= guessRange(
      type,
      knobs.map((knob) => knob.get()),
    );
    return knobs.map((knob) => this.slider(knob, range));
  }

  control(name, field, knobs) {
    const inputs = element("div", { className: "inputs" }, ...this.inputs(field, knobs));
    const pieces = name.split(/(?=[._])/).flatMap((piece) => [piece, element("wbr")]);
    const label = element(
      "span",
      { className: "name", title: `${field.path}: ${field.typeName}` },
      ...pieces,
    );
    const control = element("div", { className: "control" }, label, inputs);
    if (field.note) control.append(element("span", { className: "note" }, field.note));
    return control;
  }

  // ---- Sections

  overrideSection(overrides, onOverride) {
    const controls = overrides.map((override) => {
      const set = (number) => {
        Object.assign(override, { given: true, value: fit(override.type, number) });
        onOverride();
      };
      const knob = {
        label: override.path,
        type: override.type,
        get: () => override.value,
        set,
        driven: () => false,
      };
      return this.control(override.path, override, [knob]);
    });
    return element("section", {}, element("h2", {}, "overrides"), ...controls);
  }

  // A long uniform is shown a part at a time.
  uniformSection({ name, place, byteSize, fields }, resource) {
    const controls = element("div");
    const bytes = element(
      "details",
      { open: fields.length <= FIELDS_AT_ONCE },
      element("summary", {}, `${byteSize} bytes`),
    );
    const more = element("button", { className: "more" });
    const rows = new Map();
    let shown = 0;
    more.onclick = () => {
      for (const field of fields.slice(shown, shown + FIELDS_AT_ONCE)) {
        const scalars = field.offsets.map((offset) => ({ resource, offset, type: field.type }));
        const shortName = field.path.startsWith(name + ".") ? field.path.slice(name.length + 1) : field.path;
        const suffix = (i) => (scalars.length > 1 ? "." + "xyzw"[i] : "");
        const knobs = scalars.map((scalar, i) => this.knob(field.path + suffix(i), scalar));
        controls.append(this.control(shortName, field, knobs));
        scalars.forEach((scalar, i) => {
          const cell = this.cell(i ? suffix(i) : shortName.split(".").pop(), field, scalar, shown);
          this.rowOf(bytes, rows, scalar.offset).append(cell);
        });
        shown++;
      }
      more.textContent = `Show more (${fields.length - shown} left)`;
      more.hidden = shown === fields.length;
    };
    more.onclick();
    return element(
      "section",
      {},
      element("h2", {}, element("small", {}, place), name),
      controls,
      more,
      bytes,
    );
  }

  knob(label, scalar) {
    const { values } = this;
    const set = (number) => {
      values.set(scalar, number);
      this.onValue();
    };
    return {
      label,
      type: scalar.type,
      get: () => values.read(scalar),
      set,
      driven: () => Boolean(values.driverOf(scalar)),
    };
  }

  // ---- Bytes

  rowOf(bytes, rows, offset) {
    const start = offset - (offset % 16);
    if (!rows.has(start)) {
      rows.set(start, element("div", { className: "cells" }));
      bytes.append(
        element(
          "div",
          { className: "row" },
          element("span", { className: "offset" }, start),
          rows.get(start),
        ),
      );
    }
    return rows.get(start);
  }

  cell(name, { path, typeName, scalarSize }, scalar, position) {
    const [value, hex] = [element("span"), element("span")];
    const title = `${path}: ${typeName}, at byte ${scalar.offset}`;
    const cell = element("div", { className: "cell", title }, element("span", {}, name), value, hex);
    cell.style.gridColumn = `${(scalar.offset % 16) + 1} / span ${scalarSize}`;
    cell.style.setProperty("--hue", 215 + position * 47);
    this.watch(
      () => this.values.read(scalar),
      (number) => {
        value.textContent = formatNumber(number);
        hex.textContent = toHex(
          this.values.bytes[scalar.resource].subarray(scalar.offset, scalar.offset + scalarSize),
        );
      },
    );
    return cell;
  }
}
