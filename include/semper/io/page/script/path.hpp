// The page's script: the path, whose steps come from the server or the file as they are needed, and moving along it.
#pragma once

#include <string_view>

namespace semper::detail::page {

inline constexpr std::string_view path_script = R"js(
const BLOCK_STEPS = 64;

/** @param {string} name @param {object|Blob} body @returns {Promise<any>} */
async function ask(name, body) {
  const sent = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const answer = await fetch(`api/${name}`, sent).catch(() => {
    throw new Error("The explorer's program does not answer. It may have ended.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

/** @typedef {{id: number, finding: Finding}} Subject  The property whose atoms a path shows. */

class Path {
  /** @param {number[]} choices @param {number|null} loop @param {Subject|null} subject @param {Run|null} run */
  constructor(choices, loop, subject, run = null) {
    this.choices = choices;
    this.loop = loop;
    this.subject = subject;
    this.run = run;
    this.steps = run ? run.steps : choices.length - 1;
    this.model = run?.model ?? given.model ?? { components: [], graphs: [] };
    this.code = choices.map((choice, step) => (step === loop ? `${choice} loop` : choice)).join(" ");
    /** Whether it is the subject's own counterexample or witness. */
    this.isTrace = false;
    /** @type {Record<number, Step[]>} */
    this.blocks = run?.blocks ?? {};
    /** @type {Map<number, Promise<void>>} */
    this.requests = new Map();
  }

  /** @param {string} code  As a report's `Replay:` line has it. @param {Subject|null} subject */
  static read(code, subject) {
    /** @type {number[]} */
    const choices = [];
    let loop = null;
    for (const word of code.split(" ")) {
      const [choice, count = 1] = word.split("*").map(Number);
      if (word === "loop") loop = choices.length - 1;
      else if (choices.length + count > 1e7 + 1) throw new Error("the explorer takes at most 10,000,000 steps");
      else for (let i = 0; i < count; ++i) choices.push(choice);
    }
    return new Path(choices, loop, subject);
  }

  /** The path that leaves this one after `step`. @param {number} step @param {number[]} choices */
  branch(step, choices) {
    const made = new Path(this.choices.slice(0, step + 1).concat(choices), null, this.subject);
    for (const block of Object.keys(this.blocks).map(Number))
      if ((block + 1) * BLOCK_STEPS <= step) made.blocks[block] = this.blocks[block];
    return made;
  }

  /** @param {number} step */
  async load(step) {
    const block = Math.floor(clamp(step, 0, this.steps) / BLOCK_STEPS);
    if (!isLive || this.blocks[block]) return;
    if (!this.requests.has(block)) {
      const asked = ask("steps", { path: this.code, block, check: this.subject?.id });
      this.requests.set(
        block,
        asked.then((steps) => void (this.blocks[block] = steps)).finally(() => this.requests.delete(block)),
      );
    }
    await this.requests.get(block);
  }

  /** A step that is not there yet is asked for, and the page drawn again.
   *  @param {number} step @returns {Step|undefined} */
  at(step) {
    const block = Math.floor(step / BLOCK_STEPS);
    if (isLive && !this.blocks[block] && !this.requests.has(block)) this.load(step).then(redraw, complain);
    return this.blocks[block]?.[step % BLOCK_STEPS];
  }

  /** @param {number} step @returns {Promise<Place>} */
  async place(step) {
    if (isLive) return ask("place", { path: this.code, step, filter: inputById("filter").value });
    const last = step === this.steps ? this.run : null,
      trees = this.run?.trees ?? [];
    const before = step > 0 ? this.at(step - 1)?.state : null;
    return { state: this.at(step)?.state, before, trees, end: last?.end, waiting: last?.waiting };
  }

  /** @param {number} step */
  isInLoop(step) {
    return this.loop !== null && step > this.loop;
  }

  /** The step at which the unmet obligation arose. */
  get blamed() {
    return this.isTrace ? (this.subject?.finding.blamed ?? null) : null;
  }
}

/** What is on show. @type {{path: Path, step: number, place: Place}} */
let view = { path: new Path([0], null, null), step: 0, place: { trees: [] } };
/** Where the user wants to be. Keys may run ahead of the server, which is asked only for the latest. */
let wanted = { path: view.path, step: 0 };
/** @type {Promise<void>|null} */
let journey = null;

async function catchUp() {
  document.body.classList.add("busy");
  try {
    for (let goal = null; goal !== wanted;) {
      const { path, step } = (goal = wanted);
      const [place] = await Promise.all([path.place(step), ...[-32, 0, 32].map((gap) => path.load(step + gap))]);
      view = { path, step, place };
      draw();
    }
  } catch (error) {
    wanted = { path: view.path, step: view.step };
    complain(error);
  }
  document.body.classList.remove("busy");
  journey = null;
}

/** @param {Path} path @param {number} step */
function goTo(path, step) {
  wanted = { path, step: clamp(step, 0, path.steps) };
  return (journey ??= catchUp());
}

/** The same, where the user asks, which ends random play. @param {Path} path @param {number} step */
function visit(path, step) {
  pause();
  return goTo(path, step);
}

/** At the end of a lasso, forward leads into its loop again. @param {number} gap */
function move(gap) {
  const { path, step } = wanted;
  visit(path, gap === 1 && step === path.steps && path.loop !== null ? path.loop + 1 : step + gap);
}

/** Makes choices after `step`, which is -1 for the start. The rest of the path stays if they are its own.
 *  @param {number} step @param {number[]} choices */
function choose(step, choices) {
  const { path } = view,
    isKnown = choices.every((choice, i) => path.choices[step + 1 + i] === choice);
  visit(isKnown ? path : path.branch(step, choices), step + choices.length);
}

/** Stands for the random play in progress. @type {object|null} */
let game = null;

const SPEEDS = [1, 2, 5, 10, 25, 100, 1000, 10000];
const speed = () => SPEEDS[Number(inputById("speed").value)];

function pause() {
  game = null;
  byId("play").textContent = "Random play";
  byId("play").setAttribute("aria-pressed", "false");
}

async function togglePlay() {
  if (game) return pause();
  const own = (game = {});
  byId("play").textContent = "Pause";
  byId("play").setAttribute("aria-pressed", "true");
  try {
    while (game === own) {
      const { path, step } = wanted,
        begun = performance.now(),
        count = Math.ceil(speed() / 10);
      const seed = Math.floor(Math.random() * 2 ** 48);
      const made = await ask("wander", { path: path.choices.slice(0, step + 1).join(" "), count, seed });
      if (game !== own) return;
      if (made.choices.length > 0) await goTo(path.branch(step, made.choices), Infinity);
      if (made.isOver) break;
      await new Promise((done) => setTimeout(done, begun + (1000 * count) / speed() - performance.now()));
    }
  } catch (error) {
    complain(error);
  }
  if (game === own) pause();
}

async function saveTrail() {
  const url = URL.createObjectURL(new Blob([await ask("save", { path: view.path.code })]));
  html("a", { href: url, download: `${given.title || "run"}.trail` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/** @param {File} file */
async function loadTrail(file) {
  const { code, departure } = await ask("load", file);
  notify(departure);
  if (code) await visit(Path.read(code, view.path.subject), departure ? Infinity : 0);
}
)js";

}  // namespace semper::detail::page
