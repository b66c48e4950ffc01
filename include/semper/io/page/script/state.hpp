// The page's script: the state as a tree, with what the last step changed.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view state_script = R"js(
/** The branches that the user has opened or closed, and those whose parts are all shown.
 *  @type {Map<string, boolean>} */
const folds = new Map();

/** One line for a tree, cut off soon after `room` characters. @param {number} id @returns {string} */
function preview(id, room = 80) {
  const { kind, text, keys, parts } = view.place.trees[id];
  if (!parts) return text;
  let line = "";
  for (const [i, part] of parts.entries()) {
    if (line.length > room) break;
    line += (i > 0 ? ", " : "") + (keys?.length ? `${keys[i]}: ` : "") + preview(part, room - line.length);
  }
  if (line.length > room) line += "\u2026";
  return kind === "sequence" ? `[${line}]` : kind === "record" && !keys?.length ? `(${line})` : `${text}{${line}}`;
}

/** @typedef {{name: string, now?: number, old?: number}} Pair  A part now, and before the step. */

/** How many items two lists share at the start, and then at the end. @param {unknown[]} a @param {unknown[]} b */
function commonEnds(a, b) {
  const common = Math.min(a.length, b.length);
  let head = 0,
    tail = 0;
  while (head < common && a[head] === b[head]) ++head;
  while (head + tail < common && a[a.length - 1 - tail] === b[b.length - 1 - tail]) ++tail;
  return { head, tail };
}

/** Fields and entries pair by key, and the elements of a set by value. Sequences of different lengths pair from
 *  both ends, so that a queue shows one element leaving and not all of them changing.
 *  @param {Tree} now @param {Tree} old @returns {Pair[]} */
function pairParts(now, old) {
  const a = old.parts ?? [],
    b = now.parts ?? [];
  if (now.keys?.length || old.keys?.length || now.kind === "set") {
    /** @param {Tree} tree @param {number} i */
    const keyOf = (tree, i) => tree.keys?.[i] ?? String(tree.parts?.[i]);
    /** @type {Map<string, number[]>} */
    const unpaired = new Map();
    a.forEach((_, i) => unpaired.set(keyOf(old, i), [...(unpaired.get(keyOf(old, i)) ?? []), i]));
    /** @type {Pair[]} */
    const pairs = b.map((id, i) => ({
      name: now.keys?.[i] ?? "",
      now: id,
      old: a[unpaired.get(keyOf(now, i))?.shift() ?? -1],
    }));
    return pairs.concat([...unpaired.values()].flat().map((i) => ({ name: old.keys?.[i] ?? "", old: a[i] })));
  }
  const { tail } = commonEnds(a, b);
  /** @type {Pair[]} */
  const pairs = b.map((id, i) => ({
    name: `[${i}]`,
    now: id,
    old: i >= b.length - tail ? a[i + a.length - b.length] : i < a.length - tail ? a[i] : undefined,
  }));
  pairs.splice(b.length - tail, 0, ...a.slice(b.length - tail, a.length - tail).map((id) => ({ name: "", old: id })));
  return pairs;
}

/** Text with the words marked that differ from `old`. @param {string} text @param {string} old @returns {Child[]} */
function markWords(text, old) {
  const [now, before] = [text, old].map((each) => each.match(/[\p{L}\p{N}_]+|[^]/gu) ?? []);
  const { head, tail } = commonEnds(now, before);
  /** @param {number} i */
  const differs = (i) => (now.length === before.length ? now[i] !== before[i] : i >= head && i < now.length - tail);
  return now.map((word, i) => (differs(i) ? html("mark", {}, word) : word));
}

/** @param {Pair} pair @param {string} path @param {number} depth @param {HTMLElement[]} rows */
function addRows({ name, now, old }, path, depth, rows, isCrowded = false) {
  const { trees } = view.place,
    tree = trees[now ?? old ?? 0],
    isChanged = now !== old;
  /** @param {string} kind @param {Attributes} attributes @param {Child[]} children */
  const add = (kind, attributes, ...children) => {
    const row = html(
      attributes.click ? "button" : "div",
      { class: `row ${kind}`, "data-path": path, ...attributes },
      name && html("span", { class: "key" }, name),
      ...children,
    );
    row.style.setProperty("--depth", String(Math.max(0, depth)));
    rows.push(row);
  };
  /** @param {string} key @param {boolean} value */
  const setFold = (key, value) => () => (folds.set(key, value), drawState());
  if (now === undefined) return add("removed", {}, html("del", {}, preview(old ?? 0)));
  if (old === undefined && !tree.parts) return add("added", {}, html("ins", {}, tree.text));

  const before = old === undefined ? null : trees[old];
  const isComparable = before?.kind === tree.kind && before.text === tree.text;
  if (!tree.parts?.length && !(isComparable && before.parts?.length)) {
    const value = html("span", { class: `value ${tree.kind}` }, preview(now));
    if (!isChanged || old === undefined) return add("", {}, value);
    if (tree.text.length > 24 || depth < 0) fill(value, markWords(tree.text, preview(old)));
    return add(
      "changed",
      {},
      html("del", {}, shorten(preview(old), 400)),
      html("span", { class: "arrow" }, "\u2192"),
      value,
    );
  }

  const isOpen = depth < 0 || (folds.get(path) ?? (isChanged || (depth < 2 && !isCrowded && (tree.size ?? 0) <= 16)));
  if (depth >= 0) {
    const summary = isOpen
      ? tree.text || (tree.kind === "record" ? "" : counted(tree.size ?? 0, "item"))
      : preview(now);
    const kind = classes("branch", {
      added: old === undefined,
      changed: isChanged && (!isOpen || !isComparable),
      touched: isChanged,
    });
    add(
      kind,
      { "aria-expanded": String(isOpen), click: setFold(path, !isOpen) },
      before && !isComparable && html("del", {}, `${shorten(preview(old ?? 0), 16)} \u2192`),
      html("span", { class: "summary" }, summary),
    );
  } else if (tree.text) add("", {}, html("span", { class: "summary" }, tree.text));
  if (!isOpen) return;

  const pairs = pairParts(tree, isComparable ? before : { kind: tree.kind, text: "" });
  const showsAll = pairs.length <= 32 || folds.get(`${path}/all`);
  const shown = showsAll ? pairs : pairs.filter((pair, i) => i < 8 || pair.now !== pair.old).slice(0, 64);
  for (const pair of shown) {
    // The elements of a set have no names, and each needs a fold of its own.
    const last = pair.name || `[#${tree.parts?.indexOf(pair.now ?? -1)}]`;
    addRows(pair, path + (path && !last.startsWith("[") ? "." : "") + last, depth + 1, rows, pairs.length > 8);
  }
  [name, depth] = ["", depth + 1];
  const unlisted = (tree.size ?? 0) - (tree.parts?.length ?? 0);
  if (!showsAll)
    add("more", { click: setFold(`${path}/all`, true) }, `show ${commas(pairs.length - shown.length)} more`);
  if (unlisted > 0)
    add(classes("more", { changed: tree.rest !== before?.rest }), {}, `and ${commas(unlisted)} that are not listed`);
}

function drawState() {
  const { state, before } = view.place,
    box = byId("state");
  if (!state)
    return fill(box, [
      html("p", { class: "hint" }, view.path.run ? "This step is left out of the file." : "There is no trace to show."),
    ]);
  /** @type {HTMLElement[]} */
  const rows = [];
  const focused = box.querySelector(":focus")?.getAttribute("data-path"),
    scrolled = box.scrollTop;
  addRows({ name: "", now: state.tree, old: (before ?? state).tree }, "", -1, rows);
  fill(box, rows);
  box.scrollTop = scrolled;
  const toShow = rows.find((row) => row.dataset.path === focused);
  toShow?.focus({ preventScroll: true });
  (toShow ?? box.querySelector(".changed, .added, .removed"))?.scrollIntoView({ block: "nearest" });
}
)js";

}  // namespace semper::detail::page
