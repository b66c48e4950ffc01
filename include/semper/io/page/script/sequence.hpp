// The page's script: the sequence chart. A message in a buffer slants from the step that sends it to the one that takes
// it.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view sequence_script = R"js(
const CHART_ROW = 30,
  CHART_HEAD = 34,
  CHART_REACH = 128;
const chart = new Scroller(byId("sequence"), CHART_ROW, CHART_HEAD - CHART_ROW / 2);

/**
 * @typedef {{step: number, who: number|undefined}} End  Nobody is at the end of a message that is lost.
 * @typedef {{text: string, sent?: End, taken: End[]}} Flight
 */

/** Follows the slots of each channel through some steps, to pair sending with receiving.
 *  @param {number} first @param {number} last */
function flightsIn(first, last) {
  /** @type {Map<string, Flight[]>} */
  const channels = new Map();
  /** @type {Flight[]} */
  const flights = [];
  for (let step = first; step <= last; ++step) {
    const taken = view.path.at(step);
    if (!taken) channels.clear();
    for (const { kind, part, channel, value, who, slot = 0 } of taken?.messages ?? []) {
      if (kind === "meet") continue;
      const key = `${part} ${channel}`,
        slots = channels.get(key) ?? [];
      channels.set(key, slots);
      slots.length = Math.max(slots.length, slot);
      /** @type {Flight} */
      const flight = (kind !== "send" && slots[slot]) || { text: `${channel} ${value}`, taken: [] };
      if (flight !== slots[slot]) flights.push(flight);
      if (kind === "send") flight.sent = { step, who };
      else flight.taken.push({ step, who });
      slots.splice(slot, kind === "send" ? 0 : 1, ...(kind === "send" || kind === "copy" ? [flight] : []));
    }
  }
  return flights;
}

function drawSequence() {
  const { path } = view,
    { components } = path.model;
  const { first, last, top } = chart.follow(),
    gutter = 56;
  const lane = Math.max(120, (chart.box.clientWidth - gutter) / components.length),
    width = gutter + lane * components.length;
  /** @param {number} who */
  const x = (who) => gutter + lane * (who + (components.length > 1 ? 0.4 : 0.1));
  /** @param {number} step */
  const y = (step) => top(step) + CHART_ROW * 0.7;
  /** @param {number} left @param {number} bottom @param {string} text @param {string} anchor @param {number} room */
  const caption = (left, bottom, text, anchor, room) =>
    svg("text", { x: left, y: bottom, "text-anchor": anchor }, shorten(text, Math.floor(room / 6)));
  /** @param {number} step @param {number|undefined} who @param {string} title @param {Child[]} children */
  const event = (step, who, title, ...children) =>
    svg(
      "g",
      {
        class: classes(`event ${hue(who ?? 0)}`, { future: step > view.step }),
        pointerdown: () => visit(path, step),
      },
      svg("title", {}, title),
      ...children,
    );
  const bands = [],
    events = [],
    height = chart.box.clientHeight;

  for (let step = Math.max(1, first); step <= last; ++step) {
    const kind = classes("band", { current: step === view.step, looped: path.isInLoop(step) }),
      taken = path.at(step);
    bands.push(
      svg(
        "g",
        { class: kind, pointerdown: () => visit(path, step) },
        svg("rect", { x: 0, y: top(step), width, height: CHART_ROW }),
        svg("text", { x: gutter - 12, y: y(step) - 2, "text-anchor": "end" }, commas(step)),
      ),
    );
    if (!taken) continue;
    const { actors = [], messages = [] } = taken,
      meeting = messages.find((each) => each.kind === "meet");
    const from = x(meeting?.who ?? actors[0] ?? 0),
      ends = (meeting?.to ?? actors.slice(1)).map(x),
      level = y(step);
    const nearest = ends.reduce((best, end) => (Math.abs(end - from) < Math.abs(best - from) ? end : best), ends[0]);
    const text = meeting ? deedOf(taken) : deedOf({ ...taken, messages: [] });
    const isSpoken =
      messages.length > 0 &&
      !meeting &&
      text.split(" ").every((word) => /[!?]$|^lost$/.test(word) || word === messages[0].channel);
    events.push(
      event(
        step,
        meeting?.who ?? actors[0],
        taken.action,
        ...ends.map((end) =>
          svg("path", {
            class: meeting ? "message" : "joint",
            d: `M ${from} ${level} H ${end - Math.sign(end - from) * 4}`,
          }),
        ),
        ...actors.map((who) => svg("circle", { class: hue(who), cx: x(who), cy: level, r: 3.5 })),
        ends.length > 0
          ? caption((from + nearest) / 2, level - 5, text, "middle", Math.abs(nearest - from))
          : !isSpoken && caption(from + 9, level + (messages.length > 0 ? 14 : 4), text, "start", lane),
      ),
    );
  }

  for (const { text, sent, taken } of flightsIn(
    Math.max(1, first - CHART_REACH),
    Math.min(path.steps, last + CHART_REACH),
  )) {
    const known = sent ?? taken[0],
      home = x(known.who ?? 0);
    const partner = taken.find((end) => sent && end.who !== undefined && end.who !== sent.who)?.who;
    const side =
      partner !== undefined ? Math.sign(x(partner) - home) : home < x((components.length - 1) / 2) + 1 ? 1 : -1;
    const aside = home + side * lane * 0.45,
      start = sent ? [home, y(sent.step)] : [aside, y(known.step) - 14];
    if (known.step > last || (taken.at(-1)?.step ?? known.step) < first) continue;
    /** @type {Child[]} */
    const parts = taken.flatMap(({ step, who }) => {
      const end = who === undefined ? aside : x(who),
        bend = end === start[0] ? `Q ${aside} ${(start[1] + y(step)) / 2}` : "L";
      const line = svg("path", {
        class: who === undefined ? "lost" : "message",
        d: `M ${start.join(" ")} ${bend} ${end} ${y(step)}`,
      });
      return [
        line,
        who === undefined && svg("path", { class: "cross", d: `M ${end - 4} ${y(step) - 4} l 8 8 m 0 -8 l -8 8` }),
      ];
    });
    if (taken.length === 0)
      parts.push(svg("path", { class: "message pending", d: `M ${start.join(" ")} L ${aside} ${start[1] + 8}` }));
    events.push(
      event(
        known.step,
        known.who,
        text,
        ...parts,
        caption(home + side * 10, start[1] - 5, text, side > 0 ? "start" : "end", lane),
      ),
    );
  }

  const lines = components.map((_, who) => svg("path", { class: "lifeline", d: `M ${x(who)} 0 V ${height}` }));
  const heads = components.map((name, who) => {
    const middle = { x: x(who), y: CHART_HEAD / 2 },
      label = [shorten(name, Math.floor(lane / 8))];
    return svg(
      "g",
      { class: `head ${hue(who)}` },
      svg("title", {}, name),
      plate(middle, measure(label, 12, 4), 6),
      ...textLines(middle, label),
    );
  });
  chart.spacer.style.width = `${Math.floor(width)}px`;
  chart.spacer.style.minHeight = chart.content.style.height = `${height}px`;
  const cover = svg("rect", { class: "cover", width, height: CHART_HEAD });
  fill(chart.content, [
    svg(
      "svg",
      { width, height },
      svg("g", {}, ...bands),
      svg("g", {}, ...lines),
      svg("g", {}, ...events),
      cover,
      svg("g", {}, ...heads),
    ),
  ]);
}
)js";

}  // namespace semper::detail::page
