// The page's script: draws all the panels, and connects the controls and the keys.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view main_script = R"js(
const TABS = ["components", "neighbourhood", "report"];
let tab = TABS[0],
  frame = 0,
  addressTimer = 0;

/** Draws what scrolls, or may have steps that are still to come. */
function drawAlongPath() {
  drawAtoms();
  drawSteps();
  if (!byId("sequence-panel").hidden) drawSequence();
}

function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(drawAlongPath);
}

function drawTabs() {
  const { model, subject } = view.path;
  const offered = TABS.filter((_, i) => [model.graphs.length > 0, isLive, subject !== null][i]);
  const shown = offered.includes(tab) ? tab : offered[0];
  for (const name of TABS) {
    byId(name).hidden = name !== shown;
    byId(`${name}-tab`).hidden = !offered.includes(name);
    byId(`${name}-tab`).setAttribute("aria-selected", String(name === shown));
  }
  if (shown === "components") drawComponents();
  if (shown === "neighbourhood") drawNeighbourhood();
}

/** Keeps a short path in the address, so that it survives a reload and can be passed on. */
function writeAddress() {
  const { path, step } = view,
    isWorthIt = path.code !== "0" && path.code.length < 4000;
  history.replaceState(
    null,
    "",
    isWorthIt ? `#${new URLSearchParams({ path: path.code, step: String(step) })}` : location.pathname,
  );
}

function draw() {
  const { path, step } = view,
    scrubber = inputById("scrubber");
  byId("position").textContent = `${commas(step)} / ${commas(path.steps)}`;
  scrubber.max = String(wanted.path.steps);
  scrubber.value = String(wanted.step);
  byId("sequence-panel").hidden = path.model.components.length === 0;
  drawChecks();
  drawFinding();
  drawState();
  drawActions();
  drawTabs();
  drawAlongPath();
  clearTimeout(addressTimer);
  if (isLive) addressTimer = setTimeout(writeAddress, 200);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target),
    { key } = event;
  if (key === "Escape") return (notify(""), /** @type {HTMLElement} */ (target).blur());
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, input:not(#scrubber)")) return;
  /** @type {Record<string, number>} */
  const gaps = {
    ArrowLeft: -1,
    ArrowUp: -1,
    ArrowRight: 1,
    ArrowDown: 1,
    PageUp: -10,
    PageDown: 10,
    Home: -Infinity,
    End: Infinity,
  };
  const numbered = view.place.choices?.listed[Number(key) - 1];
  if (key in gaps) move(gaps[key]);
  else if (isLive && key === "p") togglePlay();
  else if (isLive && key === "/") byId("formula").focus();
  else if (numbered && !numbered.cut) choose(view.step, [numbered.choice]);
  else return;
  event.preventDefault();
}

function connectControls() {
  for (const [id, gap] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity }))
    byId(id).onclick = () => move(gap);
  for (const name of TABS) byId(`${name}-tab`).onclick = () => ((tab = name), drawTabs());
  for (const button of document.querySelectorAll(".enlarge"))
    button.addEventListener("click", () => {
      const isLarge = button.getAttribute("aria-pressed") === "false";
      button.setAttribute("aria-pressed", String(isLarge));
      button.textContent = isLarge ? "Shrink" : "Enlarge";
      draw();
    });
  byId("scrubber").oninput = () => visit(wanted.path, Number(inputById("scrubber").value));
  byId("speed").oninput = () => (byId("speed-text").textContent = `${commas(speed())}/s`);
  byId("filter").oninput = () => goTo(wanted.path, wanted.step);
  byId("play").onclick = togglePlay;
  byId("reset").onclick = () => visit(new Path([0], null, view.path.subject), 0);
  byId("save").onclick = () => saveTrail().catch(complain);
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = () => {
    const file = inputById("file").files?.[0];
    if (file)
      loadTrail(file)
        .catch(complain)
        .finally(() => (inputById("file").value = ""));
  };
  byId("new-check").onsubmit = addCheck;
  byId("dismiss").onclick = () => notify("");
  addEventListener("keydown", onKey);
  addEventListener("resize", draw);
}

async function goToAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  await visit(Path.read(address.get("path") ?? "0", null), Number(address.get("step")) || 0);
}

async function start() {
  document.title = given.title ? `${given.title} \u00b7 semper` : "semper";
  byId("title").textContent = given.title;
  document.body.classList.toggle("file", !isLive);
  connectControls();
  if (!isLive) {
    const first = checks.find((check) => isFailure(check.status)) ?? checks[0];
    return first ? select(first) : draw();
  }
  const assumptions = given.assumptions ?? [];
  fill(
    byId("assumption"),
    assumptions.map((name, i) => html("option", { value: i }, name || "no fairness")),
  );
  byId("assumption").hidden = assumptions.length < 2;
  addEventListener("hashchange", () => goToAddress().catch(complain));
  poll();
  await goToAddress().catch(complain);
  if (!view.place.state) await goTo(view.path, 0);
}

start();
)js";

}  // namespace semper::detail::page
