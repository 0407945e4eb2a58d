// A chart as a file: SVG or PNG, on white whatever the theme, or its numbers as CSV.

function save(url, name) {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

// Breaks escaped text into lines, at spaces where it can. Japanese characters are twice as wide.
function wrapped(text, columns) {
  const letters = (part) => part.match(/&[^;]+;|./gu) ?? [];
  const width = (part) => letters(part).reduce((sum, letter) => sum + (letter.codePointAt(0) > 0x2e7f ? 2 : 1), 0);
  const words = text.split(/(?<= )/).flatMap((word) => (width(word) > columns ? letters(word) : [word]));
  const lines = [""];
  for (const word of words) {
    if (width(lines.at(-1) + word) > columns) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

// The screen shortens long names, but paper has no hover to give them back. Returns the height that this adds.
function spellOutNames(data, layout) {
  let added = 0;
  for (const trace of data) {
    const lines = wrapped(trace.meta, 64);
    trace.name = lines.join("<br>");
    added += 18 * (lines.length - 1) + (trace.meta.length > 30 ? 22 : 0);
  }
  if (layout.yaxis.ticktext) {
    const rows = data[0].text.map((name) => wrapped(name, 36));
    layout.yaxis.ticktext = rows.map((lines) => lines.join("<br>"));
    added += 18 * rows.length * (Math.max(...rows.map((lines) => lines.length)) - 1);
  }
  layout.legend.maxheight = added + 100;
  return added;
}

async function pictureOf(chart, format) {
  const { data, layout } = JSON.parse(chart.text);
  const height = Math.max(layout.height + 120, 420) + spellOutNames(data, layout);
  const point = chart.point;
  const ink = { color: "#000", width: 2 };
  if (point?.isLine) {
    layout.shapes = [{ type: "line", x0: point.x, x1: point.x, yref: "paper", y0: 0, y1: 1, line: ink }];
  } else if (point) {
    const marker = { size: 14, symbol: "circle-open", color: "#000", line: ink };
    data.push({ x: [point.x], y: [point.y], mode: "markers", marker, showlegend: false });
  }
  const paper = { ...themed(layout, "#000", "Arial, sans-serif", "#fff"), margin: { l: 70, r: 30, t: 60, b: 60 } };
  const size = { width: 700, height, scale: format === "png" ? 4 : 1 };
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

function downloadButtons(chart) {
  return ["svg", "png", "csv"].map((format) => {
    const button = element("button", "", format.toUpperCase());
    button.type = "button";
    button.setAttribute("aria-label", `${chart.spec.download}: ${chart.spec.title} (${format.toUpperCase()})`);
    button.onclick = async () =>
      save(format === "csv" ? tableOf(chart.spec) : await pictureOf(chart, format), `${chart.spec.title}.${format}`);
    return button;
  });
}
