// The page's script: each component's graph with its current location, and the neighbourhood in the state graph.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view graphs_script = R"js(
const MOST_GRAPHS = 48,
  MOST_LOCATIONS = 24;
/** The graphs on show. One that is too large is drawn around `centre`.
 *  @type {{model: Model|null, figures: {figure: HTMLElement, centre: string|null}[]}} */
let gallery = { model: null, figures: [] };

/** The locations to draw: all, from the initial ones on, or the nearest to `centre`.
 *  @param {Graph} graph @param {string|null} centre */
function locationsToDraw({ locations, edges }, centre) {
  const all = [...locations.keys()];
  if (centre === null) return all.sort((a, b) => Number(locations[b].initial) - Number(locations[a].initial));
  const near = new Set(all.filter((i) => locations[i].name === centre));
  for (const site of near)
    for (const { from, to } of edges)
      if ((from === site || to === site) && near.size < MOST_LOCATIONS / 2) near.add(from).add(to);
  return [...near];
}

/** @param {Graph} graph @param {number} number @param {string|null} centre */
function graphFigure(graph, number, centre) {
  const drawn = locationsToDraw(graph, centre),
    position = new Map(drawn.map((site, i) => [site, i]));
  const nodes = drawn.map((site) => {
    const { name, initial, final } = graph.locations[site];
    return {
      lines: [shorten(name, 30)],
      title: name,
      isInitial: initial,
      attributes: { class: classes("node", { final }), "data-name": name },
    };
  });
  const edges = graph.edges.flatMap((edge, i) => {
    const from = position.get(edge.from),
      to = position.get(edge.to);
    const mark = graph.observed ? `${number}/${i}` : `${graph.component}:${i}`;
    return from === undefined || to === undefined ? [] : [{ ...edge, from, to, marks: [mark] }];
  });
  const notes = [
    graph.observed && "as observed",
    centre !== null && `${drawn.length} of ${commas(graph.locations.length)} locations`,
  ];
  return html(
    "figure",
    { class: hue(graph.component ?? number) },
    html(
      "figcaption",
      {},
      html("span", { class: "actor" }, graph.name),
      html("span", { class: "at" }),
      html("span", { class: "hint" }, notes.filter(Boolean).join(", ")),
    ),
    nodes.length > 0 && picture(nodes, edges, false),
  );
}

/** Gives a class to the edges of one transition alone. @param {string} kind @param {Transition|undefined} taken
 *  @param {string[]} more  The marks of further edges. */
function markEdges(kind, taken, more = []) {
  const marks = (taken?.edges ?? []).map((edge) => edge.join(":")).concat(more);
  for (const each of byId("components").querySelectorAll(`.${kind}`)) each.classList.remove(kind);
  for (const mark of marks)
    for (const each of byId("components").querySelectorAll(`[data-marks~="${mark}"]`)) each.classList.add(kind);
}

/** Adds to an observed graph what the current step shows. True if that was new.
 *  @param {Graph} graph @param {string|undefined} was @param {string} at @param {string} label */
function observe({ locations, edges }, was, at, label) {
  const before = locations.length + edges.length;
  const [from, to] = [was ?? at, at].map((name) => {
    const known = locations.findIndex((each) => each.name === name);
    return known >= 0 ? known : locations.push({ name, initial: false }) - 1;
  });
  if (from !== to && !edges.some((each) => each.from === from && each.to === to && each.label === label))
    edges.push({ from, to, label });
  return locations.length + edges.length > before;
}

function drawComponents() {
  const { model } = view.path,
    { state, before } = view.place,
    taken = view.path.at(view.step);
  if (gallery.model !== model) {
    gallery = { model, figures: [] };
    const hidden = model.graphs.length - MOST_GRAPHS;
    fill(byId("components"), [
      hidden > 0 && html("p", { class: "hint" }, `${counted(hidden, "further graph")} left out.`),
    ]);
  }
  /** @type {string[]} */
  const observed = [];
  for (const [number, graph] of model.graphs.slice(0, MOST_GRAPHS).entries()) {
    const at = state?.at[number] ?? "",
      was = before?.at[number],
      old = gallery.figures[number];
    const hasGrown = graph.observed && state && taken && observe(graph, was, at, taken.action);
    const centre = graph.locations.length > MOST_LOCATIONS ? at : null;
    const figure = old?.centre === centre && !hasGrown ? old.figure : graphFigure(graph, number, centre);
    if (!old) byId("components").insertBefore(figure, byId("components").querySelector(":scope > p"));
    else if (old.figure !== figure) old.figure.replaceWith(figure);
    gallery.figures[number] = { figure, centre };
    /** @type {Element} */ (figure.querySelector(".at")).textContent = at;
    for (const node of figure.querySelectorAll(".node"))
      node.classList.toggle("current", node.getAttribute("data-name") === at);
    for (const [i, { from, to, label }] of graph.observed ? graph.edges.entries() : [])
      if (graph.locations[from].name === was && graph.locations[to].name === at && label === taken?.action)
        observed.push(`${number}/${i}`);
  }
  markEdges("hinted", undefined);
  markEdges("fired", taken, observed);
}

/** Splits at the commas that lie outside brackets and quotes. @param {string} text */
function splitChanges(text) {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|, |[^]/g)) {
    depth += Number("[{(".includes(token)) - Number("]})".includes(token));
    if (token === ", " && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** @param {Near} near @param {boolean} isWhole  With the successors of successors. @param {boolean} isSideways */
function neighbourhoodPicture(near, isWhole, isSideways) {
  // The layout starts from its first node, which should be the one before the current state.
  const others = [...near.nodes.keys()].filter(
    (i) => i !== near.previous && (isWhole || near.nodes[i].choices.length < 2),
  );
  const order = [near.previous, ...others];
  const nodes = order.map((i) => {
    const { text, changes, status, from, choices } = near.nodes[i],
      lines = splitChanges(changes || text);
    if (lines.length > 3) lines.push(`and ${lines.splice(2).length} more`);
    const flags = {
      current: i === 0,
      previous: i !== 0 && i === near.previous,
      open: i !== 0 && !isWhole && status === "expanded",
    };
    return {
      lines: i === 0 ? [`step ${commas(view.step)}`] : lines.map((line) => shorten(line, 34)),
      title: text,
      attributes: { class: classes(`node ${status}`, flags), role: "button", click: () => choose(from, choices) },
    };
  });
  const edges = near.edges
    .filter(({ from, to }) => isWhole || from === 0 || (from === near.previous && to === 0))
    .map(({ from, to, label }) => ({
      from: order.indexOf(from),
      to: order.indexOf(to),
      label: label.length > 18 ? label.replace(": ", ":\n") : label,
      marks: [],
    }));
  return picture(nodes, edges, isSideways);
}

/** Draws it in the direction that fits better, and leaves out the second round of successors if neither does. */
function drawNeighbourhood() {
  const { near } = view.place,
    box = byId("neighbourhood");
  if (!near) return;
  /** @param {SVGElement} drawn */
  const excess = (drawn) =>
    Math.max(
      Number(drawn.getAttribute("width")) / box.clientWidth,
      Number(drawn.getAttribute("height")) / (box.clientHeight - 44),
      1,
    );
  /** @param {boolean} isWhole */
  const fittest = (isWhole) =>
    [true, false]
      .map((isSideways) => neighbourhoodPicture(near, isWhole, isSideways))
      .sort((a, b) => excess(a) - excess(b))[0];
  const whole = fittest(true),
    better = excess(whole) < 1.2 ? whole : fittest(false);
  better.style.width = `${Number(better.getAttribute("width")) / excess(better)}px`;
  fill(box, [
    better,
    html(
      "p",
      { class: "hint" },
      "States show how they differ from the current one. A click goes there. Dashed ones may have more transitions.",
    ),
  ]);
  box.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
)js";

}  // namespace semper::detail::page
