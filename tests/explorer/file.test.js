// Results as HTML files, and the script that these share with the served page.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { card, folder, markup, program, screenshot, shows, withPage } from "./support.js";

execFileSync(program, ["files", folder]);
const open = (name, use) => withPage(pathToFileURL(join(folder, name)).href, use);
const script = readFileSync(join(folder, "report.html"), "utf8").match(/<script type="module">([^]*)<\/script>/)[1];

test("a report holds any results, and opens at the first counterexample", () =>
  open("report.html", async (page) => {
    await shows(page, "#title", markup);
    await shows(page, ".check .badge", "holds", "violated", "violated", "violated", "violated", "violated");
    await shows(page, ".selected .name", "served");
    await shows(page, ".atom .truth", "true", "false");
    await screenshot(page, "report");
    await page.keyboard.press("Home");
    await shows(page, "#components .current text", "idle", "idle", "idle");
    await page.keyboard.press("ArrowRight");
    await shows(page, ".step.current .label", "client → desk order 40");

    await card(page, "stuck").click();
    await shows(page, ".ending", "Deadlock");
    await shows(page, ".atom", "deadlock true");
    await card(page, "in range").click();
    await page.locator("#report", { hasText: "holds: G (worker.number < 43)" }).waitFor();
    await card(page, "refines: the second model").click();
    await shows(page, ".step .label", "start", "1");
    await card(page, "random").click();
    await shows(page, "#position", "30 / 30");
    await shows(page, "figcaption .actor", "a.client", "a.desk", "a.worker");
    await shows(page, "#sequence .head text", "a.client", "a.desk", "a.worker", "counters");
    await screenshot(page, "simulation");
    assert.equal(await page.locator("img, .live:visible").count(), 0);
  }));

test("a file holds a trace of 10,000 steps", () =>
  open("long.html", async (page) => {
    await shows(page, "#position", "10,000 / 10,000");
    await page.locator("#scrubber").fill("6400");
    await shows(page, "#state .changed", "[0] 6399 → 6400");
  }));

test("the script agrees with its type annotations", () => {
  const file = join(folder, "page.mjs"),
    compiler = join(import.meta.dirname, "node_modules/.bin/tsc");
  writeFileSync(file, script);
  const flags = [
    "--allowJs",
    "--checkJs",
    "--noEmit",
    "--strict",
    "--noUnusedLocals",
    "--skipLibCheck",
    "--target",
    "es2025",
  ];
  const { stdout, status } = spawnSync(process.execPath, [compiler, ...flags, file], { encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});

test("the layout of a random graph has no overlaps, and its edges join their nodes", () => {
  const source = script.slice(script.indexOf("const LOOP_REACH"), script.indexOf("const LINE_HEIGHT"));
  const layOut = new Function(`${source}; return layOut;`)();
  let seed = 1;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const size = () => ({ along: 10 + below(40), across: 10 + below(90) });
  const gap = (a, b, way) => Math.abs(a[way] - b[way]) - (a.size[way] + b.size[way]) / 2;
  for (let round = 0; round < 300; ++round) {
    const boxes = Array.from({ length: 1 + below(12) }, size);
    const edges = Array.from({ length: below(30) }, () => ({
      from: below(boxes.length),
      to: below(boxes.length),
      size: size(),
    })).filter(({ from, to }) => from !== to);
    const { nodes, routes } = layOut(boxes, edges, { along: 10, across: 5 }),
      all = [...nodes, ...routes.map((route) => route.label)];
    for (const a of all) for (const b of all) assert.ok(a === b || gap(a, b, "along") > 0 || gap(a, b, "across") > 0);
    for (const [i, { line }] of routes.entries())
      for (const [end, node] of [
        [line[0], nodes[edges[i].from]],
        [line.at(-1), nodes[edges[i].to]],
      ]) {
        const point = { ...end, size: { along: 0, across: 0 } };
        assert.ok(Math.abs(gap(point, node, "along")) < 1e-6 && gap(point, node, "across") < 0);
      }
  }
});
