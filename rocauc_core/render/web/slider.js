// A view: charts and, with a slider, the panel that it repaints. It looks up a stop and computes nothing.

const KEY_PAUSE_MS = 250; // arrow keys report once they rest
const ANSWER_WAIT_MS = 2000;

class View {
  constructor(root, spec) {
    this.scope = root.dataset.scope ?? "";
    this.charts = spec.charts.map(() => new Chart(this.scope));
    this.head = element("div", "rocauc-head");
    this.panel = element("div", "rocauc-panel");
    const [main, ...others] = this.charts.map((chart) => chart.node);
    const side = spec.matrix ? [element("div", "rocauc-side", "", ...others, this.panel)] : [];
    root.replaceChildren(this.head, element("div", spec.matrix ? "rocauc-body two" : "rocauc-body", "", main ?? this.panel, ...side));
    if (spec.slider) this.addSlider();
  }

  addSlider() {
    this.input = Object.assign(element("input"), { type: "range", min: 0, step: 1 });
    this.input.addEventListener("pointerdown", () => (this.byKey = false));
    this.input.addEventListener("keydown", () => (this.byKey = true));
    this.input.oninput = () => {
      this.isMoving = true;
      this.frame ||= requestAnimationFrame(() => this.paint());
    };
    this.input.onchange = () => this.release(this.byKey ? KEY_PAUSE_MS : 0);
    // A drag that ends where it began brings no change event.
    this.input.addEventListener("pointerup", () => this.isMoving && this.release(0));
    for (const chart of this.charts) {
      chart.frame.classList.add("clickable");
      chart.frame.addEventListener("click", (event) => {
        const index = chart.nearest(event, this.spec.slider.stops, this.spec.slider.prefer_last);
        if (index === null) return;
        this.input.value = index;
        this.paint();
        this.release(0);
      });
    }
    this.sentence = element("p", "rocauc-lead");
    this.label = element("div", "rocauc-label");
    this.head.append(this.sentence, element("div", "rocauc-slider", "", this.label, this.input));
  }

  release(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.isMoving = false;
      this.sent = this.spec.slider.stops.value[this.input.valueAsNumber];
      this.report(this.sent);
      this.timer = setTimeout(() => this.accept(), ANSWER_WAIT_MS);
    }, delay);
  }

  // An answer to an earlier move must not pull the slider out of the user's hand.
  show(spec, report) {
    this.report = report;
    this.latest = spec;
    const isStale = this.sent !== undefined && spec.slider.stops.value[spec.slider.index] !== this.sent;
    if (!isStale) this.accept();
  }

  accept() {
    if (this.isMoving) return;
    const isOvertaken = this.latest === this.spec;
    this.sent = undefined;
    if (isOvertaken) return;
    const spec = (this.spec = this.latest);
    if (spec.slider) {
      this.fields = [];
      const { label, note, stops, index } = spec.slider;
      this.label.replaceChildren(this.term(label), this.field("output", label), element("span", "rocauc-note", note));
      this.sentence.replaceChildren(...(spec.sentence ? [this.field("span", { field: spec.sentence })] : []));
      this.input.setAttribute("aria-label", label.name);
      this.input.max = stops.value.length - 1;
      this.input.value = index;
      const notes = spec.notes.map((text) => element("p", "rocauc-note", text));
      if (spec.matrix) this.panel.replaceChildren(this.matrix(spec.matrix), this.tiles(spec.tiles), ...notes);
      const scrolled = this.table?.scrollTop;
      if (spec.table) {
        const detail = element("p", "rocauc-note", "", this.field("span", { field: "detail_text" }));
        this.panel.replaceChildren(detail, (this.table = liveTable(spec.table, this, this.table)), ...notes);
      }
      this.paint();
      if (spec.table) {
        sortRows(this.table.lastChild);
        this.table.scrollTop = scrolled;
      }
    }
    this.charts.forEach((chart, index) => chart.show(spec.charts[index]));
  }

  term({ name, meaning }) {
    return Object.assign(element("span", "rocauc-term", name), { title: meaning });
  }

  field(tag, about) {
    const node = element(tag, tag === "span" ? "" : "rocauc-value");
    node.dataset.field = about.field.replace("_text", "");
    this.fields.push([node, about]);
    return node;
  }

  matrix({ title, columns, rows }) {
    const header = (text, scope) => Object.assign(element("th", "", text), { scope });
    const cell = (about) => element("td", about.verdict, "", this.field("b", about), this.term(about));
    return element(
      "table",
      "rocauc-matrix",
      "",
      element("caption", "rocauc-title", title),
      element("tr", "", "", element("td"), ...columns.map((name) => header(name, "col"))),
      ...rows.map((row) => element("tr", row.kind, "", header(row.name, "row"), ...row.cells.map(cell))),
    );
  }

  tiles(tiles) {
    const tile = (about) => element("div", "", "", this.term(about), this.field("b", about));
    return element("div", "rocauc-tiles", "", ...tiles.map(tile));
  }

  paint() {
    this.frame = 0;
    const { name, stops } = this.spec.slider;
    const index = this.input.valueAsNumber;
    const stop = Object.fromEntries(Object.entries(stops).map(([column, values]) => [column, values[index]]));
    for (const [node, about] of this.fields) {
      node.textContent = stop[about.field];
      if (about.undefined && stop[about.field] === "–") node.append(element("small", "", about.undefined));
    }
    this.input.setAttribute("aria-valuetext", stop.value_text);
    stopsNow[this.scope + name] = { ...stop, caption: `${this.spec.slider.label.name} ${stop.value_text}` };
    window.dispatchEvent(new Event("rocauc-stop"));
  }

  destroy() {
    clearTimeout(this.timer);
    this.charts.forEach((chart) => chart.destroy());
  }
}

function render(root, spec, report) {
  (root.view ??= new View(root, spec)).show(spec, report);
}
