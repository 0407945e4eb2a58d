// Draws one Plotly figure and keeps its marker at a slider's stop.

const CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false, doubleClick: false };
// The stop that each slider is at, shared by all components of the page. In a report, each model has a scope.
const stopsNow = (window.rocaucStops ??= {});

function element(tag, className, text, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (text) node.textContent = text;
  node.append(...children);
  return node;
}

function themed(layout, ink, family, paper) {
  const grid = "rgba(128,128,128,0.18)";
  const axis = (given) => ({ ...given, gridcolor: grid, zerolinecolor: "rgba(128,128,128,0.6)" });
  return {
    ...layout,
    font: { color: ink, family, size: 13 },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    hoverlabel: { ...layout.hoverlabel, bgcolor: "#fff", bordercolor: "#999", font: { color: "#222" } },
    xaxis: axis(layout.xaxis),
    yaxis: axis(layout.yaxis),
  };
}

// Pixels along an axis. What lies beyond its range, such as zero on a logarithmic axis, stays at the edge.
function pixel(axis, value) {
  const at = axis.type === "log" && value <= 0 ? 0 : axis.d2p(value);
  return axis._offset + Math.min(Math.max(at, 0), axis._length);
}

class Chart {
  constructor(scope) {
    this.scope = scope;
    this.title = element("span", "rocauc-title");
    this.tools = element("details", "rocauc-tools");
    this.plot = element("div", "rocauc-plot");
    this.plot.setAttribute("role", "img");
    // Restyling a figure takes longer than a frame, so the marker is an element on top of it.
    this.marker = element("div", "rocauc-marker");
    this.frame = element("div", "rocauc-frame", "", this.plot, this.marker);
    this.node = element("figure", "rocauc-chart", "", element("figcaption", "", "", this.title, this.tools), this.frame);
    this.tools.onkeydown = ({ key }) => key === "Escape" && (this.tools.open = false);
    this.close = ({ target }) => this.tools.contains(target) || (this.tools.open = false);
    document.addEventListener("pointerdown", this.close);
    this.follow = () => this.placeMarker();
    window.addEventListener("rocauc-stop", this.follow);
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(this.frame);
  }

  show(spec) {
    this.spec = spec;
    this.text = JSON.stringify(spec);
    this.title.textContent = spec.title;
    this.plot.setAttribute("aria-label", spec.title);
    this.frame.style.height = `${spec.layout.height}px`;
    if (this.tools.title !== spec.menu.label) {
      this.tools.title = spec.menu.label;
      this.tools.replaceChildren(...downloadMenu(this));
    }
    this.draw();
  }

  async draw() {
    const { color, fontFamily } = getComputedStyle(this.frame);
    const width = this.frame.clientWidth;
    const state = [this.text, color, width].join();
    if (!this.spec || !width || state === this.drawn) return;
    this.drawn = state;
    const { data, layout } = JSON.parse(this.text); // Plotly writes into what it is given
    if (layout.xaxis.type === "category") layout.xaxis.nticks = Math.floor(width / 90);
    await Plotly.react(this.plot, data, { ...themed(layout, color, fontFamily, "rgba(0,0,0,0)"), width }, CONFIG);
    this.placeMarker();
  }

  // The marker's place in data units, if this chart follows a slider.
  get point() {
    const { follow } = this.spec ?? {};
    const stop = follow && stopsNow[this.scope + follow.slider];
    if (!stop || stop[follow.x] == null || (follow.y && stop[follow.y] == null)) return null;
    return { x: stop[follow.x], y: follow.y && stop[follow.y], isLine: !follow.y, caption: stop.caption };
  }

  placeMarker() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    const point = xaxis && this.point;
    this.marker.className = point ? `rocauc-marker ${point.isLine ? "line" : "dot"}` : "rocauc-marker";
    if (!point) return;
    const top = point.isLine ? yaxis._offset : pixel(yaxis, point.y);
    this.marker.style.transform = `translate(${pixel(xaxis, point.x)}px, ${top}px)`;
    this.marker.style.height = point.isLine ? `${yaxis._length}px` : "";
  }

  // The index of the stop whose marker would be nearest to a click, or null outside the axes.
  nearest(event, stops, preferLast) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    const { follow } = this.spec;
    const box = this.frame.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    if (y < yaxis._offset - 6 || y > yaxis._offset + yaxis._length + 6) return null;
    const distances = stops[follow.x].map((value, index) =>
      Math.hypot(pixel(xaxis, value) - x, follow.y ? pixel(yaxis, stops[follow.y][index]) - y : 0),
    );
    const least = Math.min(...distances);
    return preferLast ? distances.lastIndexOf(least) : distances.indexOf(least);
  }

  destroy() {
    window.removeEventListener("rocauc-stop", this.follow);
    document.removeEventListener("pointerdown", this.close);
    this.resizes.disconnect();
    Plotly.purge(this.plot);
  }
}
