// Mounts a view as a Streamlit component.

function loadPlotly(url) {
  return (window.rocaucPlotly ??= new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror })),
  ));
}

export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const root = parentElement.querySelector(".rocauc") ?? parentElement.appendChild(element("div", "rocauc"));
  document.documentElement.lang = data.language; // Streamlit always says English, which gives kanji the wrong shapes
  root.pending = data;
  loadPlotly(data.plotly).then(() => {
    if (root.pending === data) render(root, data, (value) => setTriggerValue("moved", { value }));
  });
  return () => {
    root.pending = undefined;
    root.view?.destroy();
    root.view = undefined;
  };
}
