// A chart as a file: SVG or PNG, on white whatever the theme, or its numbers as CSV.

function save(url, name) {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

// Of escaped text. Japanese characters are twice as wide.
const letters = (text) => text.match(/&[^;]+;|./gu) ?? [];
const widthOf = (text) => letters(text).reduce((sum, letter) => sum + (letter.codePointAt(0) > 0x2e7f ? 2 : 1), 0);

// Breaks it into lines, at spaces where it can.
function wrapped(text, columns) {
  const words = text.split(/(?<= )/).flatMap((word) => (widthOf(word) > columns ? letters(word) : [word]));
  const lines = [""];
  for (const word of words) {
    if (widthOf(lines.at(-1) + word) > columns) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

// The screen shortens long names, but paper has no hover to give them back. Returns the legend's height.
function spellOutNames(data) {
  let height = 10;
  for (const trace of data.filter(({ showlegend }) => showlegend !== false)) {
    const lines = wrapped(trace.meta, 64);
    trace.name = lines.join("<br>");
    height += 20 * lines.length + 3;
  }
  return height;
}

// Returns the width and the height that the rows' names need.
function spellOutRows(data, { yaxis }) {
  if (!yaxis.ticktext) return [0, 0];
  const rows = data[0].text.map((name) => wrapped(name, 30));
  const longest = Math.max(...data[0].text.map((name) => Math.min(widthOf(name), 30)));
  yaxis.ticktext = rows.map((lines) => lines.join("<br>"));
  return [9 * longest - 50, rows.length * (14 + 20 * Math.max(...rows.map((lines) => lines.length)))];
}

const SIDE = 520; // of the axes' box. At a scale of 4, a figure 17 cm wide has 380 dots to the inch

async function pictureOf(chart, format, isClinical) {
  const { data, layout, menu } = JSON.parse(chart.text);
  const point = chart.point;
  const ink = { color: "#000", width: 2 };
  if (point?.isLine) {
    layout.shapes = [{ type: "line", x0: point.x, x1: point.x, yref: "paper", y0: 0, y1: 1, line: ink }];
  } else if (point) {
    const marker = { size: 14, symbol: "circle-open", color: "#000", line: ink };
    data.push({ x: [point.x], y: [point.y], mode: "markers", marker, meta: point.caption });
  }
  const paper = themed(layout, "#000", "Arial, sans-serif", "#fff");
  for (const [name, axis] of Object.entries({ x: paper.xaxis, y: paper.yaxis })) {
    Object.assign(axis, { showline: true, linecolor: "#000", mirror: true, ticks: "outside", automargin: false });
    if (isClinical) Object.assign(axis, { title: { text: menu.clinical[name] }, tickformat: axis.type ? "~g" : ".1f" });
  }
  if (paper.xaxis.type === "category") paper.xaxis.nticks = 6;
  const [namesWidth, rowsHeight] = spellOutRows(data, paper);
  const boxHeight = rowsHeight ? Math.max(rowsHeight, 120) : menu.is_square ? SIDE : 380;
  const legendHeight = spellOutNames(data);
  // A short legend fits under a ROC curve, which leaves the whole picture square.
  const isInside = menu.clinical && legendHeight < 160 && data.every(({ meta }) => widthOf(meta ?? "") < 46);
  paper.font.size = 15;
  paper.margin = { l: 90 + Math.max(namesWidth, 0), r: 30, t: 30, b: isInside ? 90 : 80 + legendHeight, autoexpand: false };
  const place = isInside ? { x: 0.98, y: 0.02, xanchor: "right", yanchor: "bottom" } : { x: 0, y: -75 / boxHeight, yanchor: "top" };
  paper.legend = { ...place, bgcolor: "rgba(255,255,255,0.8)", font: { size: 14 }, maxheight: legendHeight + 100 };
  const { l, r, t, b } = paper.margin;
  const size = { width: l + SIDE + r, height: t + boxHeight + b, scale: format === "png" ? 4 : 1 };
  return Plotly.toImage({ data, layout: paper, config: CONFIG }, { format, ...size });
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replaceAll('"', '""');
  // An apostrophe keeps a spreadsheet from running the text as a formula.
  return /^\s*[=+\-@＝＋－＠]/.test(text) && Number.isNaN(Number(text)) ? `"'${text}"` : `"${text}"`;
}

function tableOf({ table: { headers, parts } }) {
  const points = ([name, ...columns]) => columns[0].map((_, i) => [name, ...columns.map((column) => column[i])]);
  const rows = [headers, ...parts.flatMap(points)];
  const text = rows.map((row) => row.map(csvCell).join(",")).join("\r\n");
  return `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${text}\r\n`)}`;
}

function downloadMenu(chart) {
  const { label, formats, clinical } = chart.spec.menu;
  const summary = element("summary", "", "↓");
  summary.setAttribute("aria-label", `${label}: ${chart.spec.title}`);
  const box = Object.assign(element("input"), { type: "checkbox" });
  const buttons = Object.entries(formats).map(([format, name]) => {
    const button = Object.assign(element("button", "", `${name} (${format.toUpperCase()})`), { type: "button" });
    button.onclick = async () => {
      chart.tools.open = false;
      const content = format === "csv" ? tableOf(chart.spec) : await pictureOf(chart, format, box.checked);
      save(content, `${chart.spec.title}.${format}`);
    };
    return button;
  });
  return [summary, element("div", "", "", ...buttons, ...(clinical ? [element("label", "", "", box, clinical.label)] : []))];
}
