// The page's script: the list of the path's steps, and the actions that can be taken next.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view steps_script = R"js(
const stepList = new Scroller(byId("path"), 42, 0);

/** @param {Transition} taken */
const tooltipOf = (taken) => `${taken.action}\n${taken.changes}`;

/** @param {number} step */
function stepRow(step) {
  const { path } = view,
    taken = path.at(step);
  const flags = {
    current: step === view.step,
    future: step > view.step,
    looped: path.isInLoop(step),
    blamed: step === path.blamed,
  };
  const tag =
    step === path.loop
      ? "loop starts"
      : step === path.steps && path.loop !== null
        ? `\u21ba to ${commas(path.loop)}`
        : "";
  return html(
    "div",
    {
      class: classes("step", flags),
      "data-step": step,
      title: taken && tooltipOf(taken),
      pointerdown: () => visit(path, step),
    },
    html("span", { class: "number" }, commas(step)),
    taken
      ? actionLabel(taken, path.model)
      : html("span", { class: "label hint" }, isLive ? "\u2026" : "left out of this file"),
    html(
      "span",
      { class: "tags" },
      flags.blamed && html("span", { class: "tag bad" }, "cause"),
      tag && html("span", { class: "tag loop" }, tag),
    ),
    html("span", { class: "changes" }, taken && (taken.changes || "no change")),
  );
}

function drawSteps() {
  const { first, last, top } = stepList.follow(),
    rows = [];
  for (let step = first; step <= last && (isLive || view.path.run); ++step) rows.push(stepRow(step));
  if (rows.length > 0) rows[0].style.marginTop = `${top(first)}px`;
  fill(stepList.content, rows);
  byId("path").style.setProperty("--digits", String(commas(view.path.steps).length));
}

/** @param {Choice} each @param {number} index @param {number} step  The one that it follows. */
function choiceButton(each, index, step) {
  const isTaken = view.path.choices[step + 1] === each.choice;
  const attributes = {
    class: classes("choice", { taken: isTaken }),
    disabled: each.cut,
    title: tooltipOf(each),
    click: () => choose(step, [each.choice]),
    pointerenter: () => markEdges("hinted", each),
    pointerleave: () => markEdges("hinted", undefined),
  };
  if (step < 0) return html("button", attributes, html("kbd", {}), html("span", { class: "label" }, each.changes));
  const tag = each.cut ? "beyond the bound" : isTaken ? "next" : each.optional && "optional";
  return html(
    "button",
    attributes,
    html("kbd", {}, index < 9 && String(index + 1)),
    actionLabel(each, view.path.model),
    html("span", { class: "tags" }, tag && html("span", { class: "tag" }, tag)),
    html("span", { class: "changes" }, !each.cut && (each.changes || "no change")),
  );
}

/** @param {Choices|undefined} choices @param {number} step @returns {Child[]} */
function choiceButtons(choices, step) {
  if (!choices) return [];
  const { listed, total } = choices;
  return [
    ...listed.map((each, index) => choiceButton(each, index, step)),
    listed.length < total &&
      html(
        "p",
        { class: "hint" },
        `${commas(listed.length)} of ${commas(total)} are listed. The filter finds the others.`,
      ),
  ];
}

function drawActions() {
  const { choices, starts, end, waiting, problem } = view.place;
  const hadFocus = byId("actions").contains(document.activeElement);
  fill(byId("actions"), [
    problem && html("p", { class: "ending bad" }, problem),
    end === "deadlock" &&
      html(
        "p",
        { class: "ending bad" },
        html("b", {}, "Deadlock"),
        waiting ? `\n${waiting.replace(/^ {2}/gm, "").trimEnd()}` : "",
      ),
    end === "final" && html("p", { class: "ending" }, html("b", {}, "Final state"), "\nThe run may end here."),
    ...choiceButtons(choices, view.step),
    starts && html("h3", {}, "Initial states"),
    ...choiceButtons(starts, -1),
  ]);
  if (hadFocus) byId("actions").querySelector("button")?.focus({ preventScroll: true });
  byId("actions-panel").hidden = !isLive && !end;
  byId("actions-title").textContent = isLive ? "Actions" : "End";
  byId("filter").hidden = Math.max(choices?.total ?? 0, starts?.total ?? 0) < 10 && inputById("filter").value === "";
}
)js";

}  // namespace semper::detail::page
