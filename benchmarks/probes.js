// Measurements that have to be made inside the page. Times are in milliseconds.
const frame = () => new Promise(requestAnimationFrame);
const painted = () => new Promise((done) => setTimeout(done));
let longest = 0;
new PerformanceObserver((list) => {
  longest = Math.max(longest, ...list.getEntries().map((own) => own.duration));
}).observe({ type: "longtask" });

async function until(condition) {
  const deadline = performance.now() + 60_000;
  do {
    await frame();
    if (performance.now() > deadline) throw new Error(`Never true: ${condition}`);
  } while (!condition());
  await painted();
  return performance.now();
}

async function meanFrame(step) {
  const began = await frame();
  for (let index = 0; index < 120; index++) {
    step(60 * Math.sin(index / 10));
    await frame();
  }
  return (performance.now() - began) / 120;
}

window.probes = {
  longest: () => longest,
  shows: (selector, text) =>
    until(() => document.querySelector(selector)?.textContent.includes(text)),

  watch(name) {
    const everywhere = () =>
      document.querySelector(`svg[data-name="${name}"]`) &&
      document.querySelector(".panel h2")?.textContent === name;
    this.shown = new Promise((done) =>
      addEventListener("keydown", done, { once: true, capture: true }),
    ).then(async (key) => (await until(everywhere)) - key.timeStamp);
  },

  async panOurs() {
    const pane = document.querySelector(".react-flow__pane");
    const moved = document.querySelector(".react-flow__viewport");
    const before = moved.style.transform;
    const send = (type, x) =>
      pane.dispatchEvent(
        new MouseEvent(type, {
          clientX: 600 + x,
          clientY: 400,
          bubbles: true,
          view: window,
          buttons: 1,
        }),
      );
    send("mousedown", 0);
    const time = await meanFrame((x) => send("mousemove", x));
    if (moved.style.transform === before) throw new Error("The graph did not move.");
    return time;
  },

  // At its best: fixed positions on a grid, straight edges and no physics.
  panVis(graph, { width, height }) {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.style.cssText = `width:${width}px;height:${height}px`;
    const nodes = graph.boxes.map(({ node }, at) => ({
      id: node.name,
      label: node.name,
      x: (at % 70) * 200,
      y: Math.floor(at / 70) * 120,
    }));
    const edges = graph.edges.map((own) => ({ from: own.source, to: own.target }));
    const options = { physics: false, layout: { improvedLayout: false }, edges: { smooth: false } };
    const network = new vis.Network(holder, { nodes, edges }, options);
    network.fit();
    const position = network.getViewPosition();
    return meanFrame((x) => network.moveTo({ position, offset: { x, y: 0 } }));
  },
};
