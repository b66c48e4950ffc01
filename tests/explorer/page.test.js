// The served page, as a user meets it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { card, folder, markup, screenshot, serve, shows, take, withPage } from "./support.js";

const explore = (name, model, use) => test(name, async (t) => withPage(await serve(t, model), use));
const upload = (page, text) =>
  page.locator("#file").setInputFiles({ name: "a.trail", mimeType: "text/plain", buffer: Buffer.from(text) });
const changed = "#state .changed";

explore("actions move the state, the path and the pictures", "shop", async (page) => {
  await shows(page, ".choice .label", "client → desk order 40");
  await take(page, "order");
  await shows(page, changed, "at idle → waiting", "at idle → busy", "number 0 → 40");
  await shows(page, "#components .current text", "waiting", "busy", "idle");
  await shows(page, "#components text.fired", "order!", "order?");
  await take(page, "jobs!");
  await take(page, "jobs?");
  await shows(page, "#state .removed", "{id: 40}");
  await shows(page, "#sequence .event text", "order 40", "jobs {id: 40}");

  // The queued message leaves the desk in step 2, and reaches the worker in step 3.
  const ends = await page
    .locator("#sequence .message")
    .last()
    .evaluate((line) => [0, 1e9].map((length) => line.getPointAtLength(length)).map(({ x, y }) => [x, y]));
  const dots = await page
    .locator("#sequence circle")
    .evaluateAll((all) => all.map((dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value]));
  assert.deepEqual(ends.flat().map(Math.round), dots.slice(2).flat().map(Math.round));
  await screenshot(page, "shop");

  for (const [key, position] of [
    ["ArrowLeft", "2 / 3"],
    ["Home", "0 / 3"],
    ["1", "1 / 3"],
    ["End", "3 / 3"],
    ["ArrowLeft", "2 / 3"],
  ]) {
    await page.keyboard.press(key);
    await shows(page, "#position", position);
  }
  await take(page, "lost");
  await shows(page, ".step .label", "start", "client → desk order 40", "desk jobs! {id: 40}", "jobs lost {id: 40}");
  assert.equal(await page.locator("#sequence .cross").count(), 1);

  await page.waitForURL(/#path=0\+0\+1\+2&step=3$/);
  await page.reload();
  await shows(page, ".step.current .label", "jobs lost {id: 40}");
  await page.click("#neighbourhood-tab");
  await page.click("#pictures-panel .enlarge");
  await page.locator("#sequence").waitFor({ state: "hidden" });
  await screenshot(page, "neighbourhood");
  await page.click("#neighbourhood .previous");
  await shows(page, "#position", "2 / 3");
  await page.locator("#neighbourhood .node", { hasText: "worker.number = 40" }).first().click();
  await shows(page, ".step.current .label", "worker jobs? {id: 40}");
});

explore("a counterexample shows its loop and its atoms, and saves as a trail", "shop", async (page) => {
  await shows(page, ".check .badge", "holds", "violated", "violated");
  await card(page, "served").click();
  await shows(page, ".atom code", "desk.busy", "worker.busy");
  await shows(page, ".atom .truth", "true", "false");
  await shows(page, ".step.current .tag.bad", "cause");
  await screenshot(page, "lasso");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const trail = readFileSync(await download.path(), "utf8");
  const [loop, steps] = trail
    .match(/^loop (\d+)\nend (\d+)$/m)
    .slice(1)
    .map(Number);

  await page.click("#reset");
  await shows(page, "#position", "0 / 0");
  await upload(page, trail);
  await shows(page, "#position", `0 / ${steps}`);
  await shows(page, `.step[data-step="${loop}"] .tag.loop`, "loop starts");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#position", `${loop + 1} / ${steps}`);

  await upload(page, trail.replace("jobs: [{id: 40}]", "jobs: [{id: 7}]"));
  await page.getByText(/departs from the trail at step \d/).waitFor();
  await upload(page, "a shopping list");
  await page.locator("#notice", { hasText: "line 1" }).waitFor();
});

explore("a typed property is checked, and a slip in it is explained", "shop", async (page) => {
  const type = async (text) => (await page.fill("#formula", text), page.keyboard.press("Enter"));
  await type("G wroker.number < 50");
  await page.locator("#formula-error", { hasText: "`worker" }).waitFor();
  await type("G (worker.busy -> F worker.idle)");
  await shows(page, "#finding .claim", "violated G (worker.busy -> F worker.idle)");
  await page.selectOption("#assumption", { label: "weak fairness for each process" });
  await type("G (worker.busy -> F worker.idle)");
  await shows(page, "#finding .claim", "holds G (worker.busy -> F worker.idle)");
  await page.getByLabel("Remove").last().click();
  await shows(page, ".check .badge", "holds", "violated", "violated", "violated");
});

explore("the list goes on after a request about a property is refused", "shop", async (page) => {
  await page.fill("#formula", "G true");
  await page.keyboard.press("Enter");
  await shows(page, ".check .badge", "holds", "violated", "violated", "holds");
  await page.getByLabel("Remove").evaluate((button) => (button.click(), button.click()));
  await page.locator("#notice", { hasText: "no property number" }).waitFor();
  await shows(page, ".check .badge", "holds", "violated", "violated");
});

explore("text that looks like HTML stays text", "notebook", async (page) => {
  await shows(page, "#title", markup);
  await shows(page, ".check .name", markup, "stuck", "typo");
  await take(page, markup);
  await shows(page, '#state [data-path="note"] .value', `"${markup.replaceAll('"', '\\"')}\\xff"`);
  await screenshot(page, "markup");
  await page.click("#neighbourhood-tab");
  await card(page, markup).click();
  await page.click("#report-tab");
  await page.locator("#report", { hasText: "violated: G (has_front -> is_small)" }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), `${markup} · semper`);
});

explore("a plain model has containers, deadlocks, faults and guarded predicates", "notebook", async (page) => {
  await shows(page, ".check .badge", "violated", "violated", "error");
  await card(page, markup).click();
  await shows(page, ".atom .truth", "true", "false");
  await shows(page, "#state :is(.added, .removed, .changed)", "2", "2");
  await take(page, "pop");
  await shows(page, ".atom .truth", "false", "?");
  await take(page, "ring");
  await shows(page, ".ending", "Deadlock");
  await shows(page, "#components .current text", "cross");
  await shows(page, "#components text.fired", "ring");
  await screenshot(page, "plain");

  await page.keyboard.press("Home");
  await page.locator(".choice", { hasText: '{note: "other"' }).click();
  await shows(page, "#position", "0 / 0");
  for (const action of ["pop", "pop", "pop", "tear"]) await take(page, action);
  await shows(page, ".ending", "The model is broken here: it threw an exception: <b>torn</b>.");
});

explore("the page works while an endless check runs, which can be stopped", "endless", async (page) => {
  await shows(page, ".check .badge", "running", "waiting");
  await take(page, "1");
  await page.locator("#speed").fill("5");
  await page.keyboard.press("Escape");
  await page.keyboard.press("p");
  await page.locator("#position", { hasText: /\d\d \// }).waitFor();
  await page.click("#play");
  await page.locator(".stats", { hasText: /\d,\d{3},\d{3} states/ }).waitFor({ timeout: 120_000 });
  await screenshot(page, "running");
  await card(page, "endless").getByLabel("Stop").click();
  await shows(page, ".check .badge", "stopped", "violated");
  await page.getByLabel("Check again").click();
  await shows(page, ".check .badge", "running", "violated");
});

explore("a trace of 10,000 steps is fetched and drawn only where it is seen", "long", async (page) => {
  let blocks = 0;
  page.on("request", (request) => (blocks += request.url().endsWith("/steps")));
  await card(page, "long").click();
  await shows(page, "#position", "10,000 / 10,000");
  await shows(page, changed, "[0] 9999 → 10000");
  await page.locator("#scrubber").fill("5000");
  await page.keyboard.press("PageDown");
  await shows(page, ".step.current .changes", "cells[0] = 5010");
  await page.locator("#path").evaluate((box) => (box.scrollTop = box.scrollHeight / 4));
  await shows(page, '.step[data-step="2502"] .changes', "cells[0] = 2502");
  assert.ok(blocks < 12 && (await page.locator("*").count()) < 1000);
});

test("it drives a foreign verifier, and marks the words that change", async (t) =>
  withPage(await serve(t, "foreign", process.env.SEMPER_VERIFIER), async (page) => {
    await shows(page, ".check .badge", "holds");
    await take(page, "fill big");
    await shows(page, "#state mark", "5");
    await take(page, "big to small");
    await shows(page, "#state .value", "3 2");
    await screenshot(page, "foreign");
    await page.fill("#formula", 'G !does("empty small")');
    await page.keyboard.press("Enter");
    await shows(page, ".step .label", "start", "fill small", "empty small");
  }));

test("it offers a foreign verifier's own verify", async (t) => {
  const script = join(folder, "own.py");
  writeFileSync(
    script,
    `import json, sys
for line in sys.stdin:
    r = json.loads(line)
    print(json.dumps({"id": r["id"], "version": 1, "verify": True, "configurations": ["a"], "choices": ["go"],
                      "configuration": "b", "verdict": "violated", "report": "no " + r.get("property", ""),
                      "trace": {"steps": [{"state": "a"}, {"action": "go", "state": "b"}]}}), flush=True)`,
  );
  await withPage(await serve(t, "foreign", script), async (page) => {
    await page.selectOption("#assumption", { label: "the verifier's own logic" });
    await page.fill("#formula", "never <b>");
    await page.keyboard.press("Enter");
    await shows(page, ".check .badge", "holds", "violated");
    await shows(page, ".step .label", "start", "go");
    await screenshot(page, "own-verify");
  });
});
