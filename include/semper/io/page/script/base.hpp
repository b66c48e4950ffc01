// The page's script: the types of what it is told, and the making of elements. Users' text only ever becomes text
// nodes.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view base_script = R"js(
/**
 * @typedef {{kind: string, text: string, keys?: string[], parts?: number[], size?: number, rest?: string}} Tree
 * @typedef {{tree: number, at: string[]}} State
 * @typedef {{kind: "meet"|"send"|"receive"|"copy"|"lose", part: number, channel: string, value: string,
 *            who?: number, to?: number[], slot?: number}} Message
 * @typedef {{action: string, changes: string, actors?: number[], edges?: number[][], messages?: Message[]}} Transition
 * @typedef {Transition & {atoms: string, state?: State}} Step
 * @typedef {Transition & {choice: number, optional?: boolean, cut?: boolean}} Choice
 * @typedef {{listed: Choice[], total: number}} Choices
 * @typedef {{from: number, to: number, label: string, optional?: boolean}} Edge
 * @typedef {{name: string, initial: boolean, final?: boolean}} Site
 * @typedef {{name: string, component?: number, observed?: boolean, locations: Site[], edges: Edge[]}} Graph
 * @typedef {{components: string[], graphs: Graph[]}} Model
 * @typedef {{text: string, changes: string, status: string, from: number, choices: number[]}} Neighbour
 * @typedef {{nodes: Neighbour[], edges: Edge[], previous: number}} Near
 * @typedef {{state?: State, before?: State|null, trees: Tree[], starts?: Choices, choices?: Choices, near?: Near,
 *            end?: string, waiting?: string, problem?: string}} Place
 * @typedef {{verdict: string, report: string, reason: string, warnings: string[], explanation: string, bound: string,
 *            blamed: number|null, atoms: {text: string, isAction: boolean}[], code: string}} Finding
 * @typedef {{model: Model, steps: number, loop: number|null, end: string, waiting: string,
 *            blocks: Record<number, Step[]>, trees: Tree[]}} Run
 * @typedef {{states: number, depth: number, microseconds: number, memory: string}} Stats
 * @typedef {{id: number, name: string, text: string, status: string, warnings: number, hasTrace: boolean,
 *            stats: Stats|null, fairness?: string, error?: string, finding?: Finding, run?: Run|null}} Check
 * @typedef {Record<string, string|number|boolean|undefined|((event: Event) => unknown)>} Attributes
 * @typedef {Node|string|false|null|undefined} Child
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** A served page has a model, and a file has checks.
 *  @type {{title: string, model?: Model, assumptions?: string[], checks?: Check[]}} */
const given = JSON.parse(byId("data").textContent ?? "");
const isLive = given.model !== undefined;

/** @param {Element} parent @param {Child[]} children */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/** @template {Element} E @param {E} made @param {Attributes} attributes @param {Child[]} children */
function furnish(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, String(value));
  }
  fill(made, children);
  return made;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
const html = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} always @param {Record<string, unknown>} flags */
const classes = (always, flags) => [always, ...Object.keys(flags).filter((name) => flags[name])].join(" ");

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const numberFormat = new Intl.NumberFormat("en");
/** @param {number} number */
const commas = (number) => numberFormat.format(number);

/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text @param {number} most */
function shorten(text, most) {
  const letters = [...text.slice(0, 2 * most + 1)];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "\u2026" : text;
}

/** The class that gives a component its colour. @param {number} who */
const hue = (who) => `hue${who % 6}`;

/** @param {string} verdict */
const isFailure = (verdict) => verdict === "violated" || verdict === "failed";

/** What is done, without who does it, and with the values that it passes. @param {Transition} taken */
function deedOf(taken) {
  const deed = taken.actors?.length ? taken.action.replace(/^.*?: /s, "") : taken.action;
  const values = (taken.messages ?? []).map((each) => each.value).filter(Boolean);
  return values.length > 0 ? `${deed} ${values.join(", ")}` : deed;
}

/** Who acts, in each one's colour, and what is done. @param {Transition} taken @param {Model} model */
function actionLabel(taken, model) {
  const sender = taken.messages?.find((each) => each.kind === "meet")?.who;
  const actors = [...(taken.actors ?? [])].sort((a, b) => Number(b === sender) - Number(a === sender));
  const names = actors.flatMap((who, i) => [
    i > 0 && (i === 1 && sender !== undefined ? " \u2192 " : ", "),
    html("span", { class: `actor ${hue(who)}` }, model.components[who]),
  ]);
  return html("span", { class: "label" }, ...names, names.length > 0 && " ", html("b", {}, deedOf(taken)));
}

/** Shows a message until it is dismissed or replaced. @param {string} text */
function notify(text) {
  byId("notice-text").textContent = text;
  byId("notice").hidden = text === "";
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
const complain = (error) => notify(messageOf(error));

/** A scrolling box of equal rows, of which only those in sight exist. */
class Scroller {
  /** @param {HTMLElement} box @param {number} rowHeight @param {number} margin  Room for a heading. */
  constructor(box, rowHeight, margin) {
    this.box = box;
    this.rowHeight = rowHeight;
    this.margin = margin;
    this.content = html("div", { class: "in-sight" });
    this.spacer = html("div", {}, this.content);
    /** @type {unknown[]} */
    this.followed = [];
    box.append(this.spacer);
    box.addEventListener("scroll", redraw);
  }

  /** Brings the current step into sight if it has moved. `top(i)` is the place of row i in `content`. */
  follow() {
    const { box, rowHeight, margin } = this,
      count = view.path.steps + 1,
      height = box.clientHeight;
    // Browsers limit an element's height, so beyond that a pixel of scrolling stands for several.
    const whole = count * rowHeight + margin,
      scrolled = Math.min(whole, 8e6);
    const scale = whole > scrolled ? (whole - height) / (scrolled - height) : 1;
    this.spacer.style.height = `${scrolled}px`;
    this.content.style.height = `${Math.min(height, scrolled)}px`;
    const now = [view.path, view.step, height];
    if (now.some((each, i) => each !== this.followed[i])) {
      const at = view.step * rowHeight,
        spare = clamp((height - margin - rowHeight) / 2, 0, 2 * rowHeight);
      box.scrollTop = clamp(box.scrollTop * scale, at + rowHeight + margin + spare - height, at - spare) / scale;
    }
    this.followed = now;
    const offset = box.scrollTop * scale;
    return {
      first: Math.max(0, Math.floor(offset / rowHeight)),
      last: Math.min(count - 1, Math.floor((offset + height) / rowHeight)),
      top: (/** @type {number} */ row) => margin + row * rowHeight - offset,
    };
  }
}
)js";

}  // namespace semper::detail::page
