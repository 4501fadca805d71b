// Draws each network from the JSON inside it. Names only ever become text nodes.
function shape(tag, parent, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function stroke([colour, width, dashed]) {
  return { stroke: colour, "stroke-width": width, "stroke-dasharray": dashed ? "6 4" : "none" };
}

function drawLegend(holder, { nodes, edges }) {
  const legend = holder.appendChild(Object.assign(document.createElement("div"), { className: "legend" }));
  const add = (text, tag, attributes) => {
    const entry = legend.appendChild(document.createElement("span"));
    shape(tag, shape("svg", entry, { width: 24, height: 14 }), attributes);
    entry.append(text);
  };
  for (const [kind, fill] of nodes) add(kind, "circle", { cx: 14, cy: 7, r: 6, fill, stroke: "#555" });
  for (const [kind, line] of edges) add(kind, "line", { x1: 0, x2: 24, y1: 7, y2: 7, ...stroke(line) });
}

function drawNetwork(holder) {
  const { nodes, edges, legend, width, height } = JSON.parse(holder.firstElementChild.textContent);
  const svg = shape("svg", holder, { viewBox: `0 0 ${width} ${height}` });
  drawLegend(holder, legend);
  const details = holder.appendChild(Object.assign(document.createElement("p"), { className: "details" }));
  let dragged = null;

  function place() {
    for (const node of nodes) node.shape.setAttribute("transform", `translate(${node.x} ${node.y})`);
    for (const { a, b, shape } of edges) {
      const ends = { x1: nodes[a].x, y1: nodes[a].y, x2: nodes[b].x, y2: nodes[b].y };
      for (const [name, value] of Object.entries(ends)) shape.setAttribute(name, value);
    }
  }

  function focus(index) {
    const own = edges.filter(({ a, b }) => a === index || b === index);
    const near = new Set([index, ...own.flatMap(({ a, b }) => [a, b])]);
    nodes.forEach((node, i) => node.shape.classList.toggle("faded", index !== null && !near.has(i)));
    for (const edge of edges) edge.shape.classList.toggle("faded", index !== null && !own.includes(edge));
    details.textContent = index === null ? "Click a node for its details, or drag it." : nodes[index].details;
  }

  for (const edge of edges) {
    edge.shape = shape("line", svg, stroke(edge.line));
    shape("title", edge.shape).textContent = edge.details;
  }
  nodes.forEach((node, index) => {
    node.shape = shape("g", svg, { class: "node" });
    shape("circle", node.shape, { r: 11, fill: node.fill, stroke: "#555" });
    node.lines.forEach((line, i) => (shape("text", node.shape, { y: 24 + 12 * i }).textContent = line));
    shape("title", node.shape).textContent = node.details;
    node.shape.addEventListener("pointerdown", (event) => {
      event.stopPropagation();
      dragged = node;
      focus(index);
    });
  });
  svg.addEventListener("pointerdown", () => focus(null));
  svg.addEventListener("pointermove", (event) => {
    if (!dragged) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    Object.assign(dragged, { x, y });
    place();
  });
  addEventListener("pointerup", () => (dragged = null));
  place();
  focus(null);
}

document.querySelectorAll(".network").forEach(drawNetwork);
