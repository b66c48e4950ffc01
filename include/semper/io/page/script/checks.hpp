// The page's script: the properties, their progress and verdicts, and the summary of the chosen one.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view checks_script = R"js(
/** @type {Check[]} */
let checks = given.checks ?? [];
/** @type {Map<number, {look: string, card: HTMLElement}>} */
const cards = new Map();
/** The property that the user chose before it had an answer. @type {number|null} */
let awaited = null;
let pollTimer = 0,
  latestPoll = 0,
  latestSelection = 0;

/** @param {Check} check */
const isPending = (check) => check.status === "waiting" || check.status === "running";

/** @param {Check} check */
function statsText({ stats, status }) {
  if (!stats) return "";
  const seconds = stats.microseconds / 1e6;
  const time = seconds < 1 ? `${(seconds * 1e3).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(1)} s`;
  const rest =
    status === "running" ? `\n${commas(Math.round(stats.states / seconds))} a second \u00b7 ${stats.memory}` : "";
  return [counted(stats.states, "state"), `depth ${commas(stats.depth)}`, time].join(" \u00b7 ") + rest;
}

/** @param {string} status */
function badge(status) {
  const tone = /^(holds|passed)$/.test(status)
    ? "good"
    : isFailure(status) || status === "error"
      ? "bad"
      : status === "inconclusive"
        ? "unsure"
        : status;
  return status && html("span", { class: `badge ${tone}` }, status);
}

/** @param {Check} check */
function checkCard(check) {
  /** @param {string} request @param {string} title @param {string} sign */
  const tool = (request, title, sign) =>
    isLive &&
    html(
      "button",
      { class: "tool", title, "aria-label": title, click: () => poll(`checks/${request}`, check.id) },
      sign,
    );
  return html(
    "div",
    { class: "check", "data-status": check.status },
    html(
      "button",
      { class: "about", title: check.text, click: () => select(check).catch(complain) },
      html("span", { class: "name" }, check.name),
      badge(check.status),
      check.text !== check.name && html("code", {}, check.text),
      check.fairness && html("span", { class: "detail" }, `under ${check.fairness}`),
      html(
        "span",
        { class: "detail" },
        html("span", { class: "stats" }),
        check.warnings > 0 && html("span", { class: "warned" }, ` \u00b7 ${counted(check.warnings, "warning")}`),
      ),
      check.error && html("span", { class: "detail error" }, shorten(check.error.split("\n")[0], 200)),
    ),
    html(
      "span",
      { class: "tools" },
      isPending(check)
        ? tool("stop", "Stop", "\u25a0")
        : /^(stopped|inconclusive|error)$/.test(check.status) && tool("restart", "Check again", "\u21bb"),
      check.text === check.name && tool("remove", "Remove", "\u00d7"),
    ),
  );
}

/** A card is made anew only when its status changes, so that progress does not swallow a click. */
function drawChecks() {
  const listed = new Set(checks.map((check) => check.id));
  for (const [id, { card }] of cards) {
    if (listed.has(id)) continue;
    card.remove();
    cards.delete(id);
  }
  for (const check of checks) {
    const old = cards.get(check.id),
      card = old?.look === check.status ? old.card : checkCard(check);
    if (!old) byId("checks").append(card);
    else if (old.card !== card) old.card.replaceWith(card);
    cards.set(check.id, { look: check.status, card });
    card.classList.toggle("selected", check.id === view.path.subject?.id);
    /** @type {Element} */ (card.querySelector(".stats")).textContent = statsText(check);
  }
}

/** Sends a request whose answer is the list, and goes on asking for that. @param {number} [id] */
async function poll(request = "checks", id) {
  const own = ++latestPoll;
  clearTimeout(pollTimer);
  try {
    const listed = await ask(request, { id });
    if (own !== latestPoll) return;
    checks = listed;
    drawChecks();
    pollTimer = setTimeout(poll, checks.some(isPending) ? 200 : 2000);
    const answered = checks.find((check) => check.id === awaited && !isPending(check));
    if (answered) await select(answered).catch(complain);
  } catch (error) {
    complain(error);
    // Another tab may have removed the property, and the list must not freeze for that.
    if (request !== "checks") poll();
  }
}

/** Loads a property's trace. Without one, the path stays and shows the property's atoms. @param {Check} check */
async function select(check) {
  const own = ++latestSelection;
  awaited = isPending(check) ? check.id : null;
  notify(check.error ?? "");
  if (isPending(check) || check.error) return;
  /** @type {Finding|null} */
  const finding = check.finding ?? (await ask("checks/finding", { id: check.id }));
  if (!finding || own !== latestSelection) return;
  const subject = { id: check.id, finding };
  if (isLive && !check.hasTrace) return visit(new Path(wanted.path.choices, wanted.path.loop, subject), wanted.step);
  const path = isLive ? Path.read(finding.code, subject) : new Path([0], check.run?.loop ?? null, subject, check.run);
  path.isTrace = check.hasTrace;
  return visit(path, finding.blamed ?? path.steps);
}

/** @param {Event} event */
async function addCheck(event) {
  event.preventDefault();
  const box = inputById("formula"),
    text = box.value.trim();
  if (text === "") return;
  try {
    const id = await ask("add", { text, assumption: Number(inputById("assumption").value) });
    if (box.value.trim() === text) box.value = "";
    byId("formula-error").textContent = "";
    box.blur();
    awaited = id;
    await poll();
    cards.get(id)?.card.scrollIntoView({ block: "nearest" });
  } catch (error) {
    byId("formula-error").textContent = messageOf(error);
  }
}

function drawFinding() {
  const { path } = view,
    finding = path.subject?.finding,
    check = checks.find((each) => each.id === path.subject?.id);
  byId("finding").hidden = !finding || !check;
  byId("report").textContent = finding?.report ?? "";
  if (!finding || !check) return;
  const kind = finding.verdict === "holds" ? "Witness" : isFailure(finding.verdict) ? "Counterexample" : "Run";
  const loop =
    path.loop === null
      ? ""
      : path.steps - path.loop === 1
        ? `, and step ${commas(path.steps)} repeats for ever`
        : `, and steps ${commas(path.loop + 1)} to ${commas(path.steps)} repeat for ever`;
  const lines = [
    finding.bound && `Within the bound ${finding.bound}.`,
    finding.reason,
    path.isTrace && finding.verdict
      ? `${kind} of ${counted(path.steps, "step")}${loop}. ${finding.explanation}`
      : !check.hasTrace && finding.explanation,
    !check.hasTrace && finding.verdict === "violated" && "There is no single run to show.",
  ];
  fill(byId("finding"), [
    html("div", { class: "claim" }, badge(finding.verdict), html("code", {}, check.text)),
    ...lines.map((line) => line && html("p", {}, line)),
    ...finding.warnings.map((line) => html("p", { class: "warned" }, `Warning: ${line}`)),
    check.hasTrace &&
      !path.isTrace &&
      html(
        "p",
        {},
        "This is a path of your own. ",
        html("button", { class: "link", click: () => select(check).catch(complain) }, `Show the ${kind.toLowerCase()}`),
      ),
  ]);
}
)js";

}  // namespace semper::detail::page
