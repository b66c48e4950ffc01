// What the server refuses. Every request goes to the test's own server, whatever its headers say.
import assert from "node:assert/strict";
import { request } from "node:http";
import { test } from "node:test";
import { serve } from "./support.js";

const send = (url, options, body) =>
  new Promise((resolve, reject) => {
    const sent = request(
      url,
      { agent: false, method: body === undefined ? "GET" : "POST", ...options },
      async (answer) => resolve([answer.statusCode, Buffer.concat(await answer.toArray()).toString()]),
    );
    sent.on("error", reject).end(body);
  });

test("it serves its own hosts and origin alone", async (t) => {
  const url = await serve(t, "shop"),
    { host, hostname, port } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  const statuses = async (headers) => [
    (await send(url, { headers }))[0],
    (await send(`${url}api/checks`, { headers }, "{}"))[0],
  ];
  for (const own of [host, `LocalHost:${port}`, "localhost:9000", `[::1]:${port}`, "explorer.test"])
    assert.deepEqual(await statuses({ host: own, origin: `http://${own}` }), [200, 200], own);
  for (const other of [`other.test:${port}`, "localhost.other.test", "127.0.0.1.other.test", "localhost:1@other.test"])
    assert.deepEqual(await statuses({ host: other }), [403, 403], other);
  for (const origin of ["http://other.test", "null", "http://127.0.0.1:1", `http://${host}.other.test`])
    assert.deepEqual(await statuses({ origin }), [403, 403], origin);
});

test("a bad request gets its cause, and the server goes on", async (t) => {
  const url = await serve(t, "shop");
  const place = (path, step = 0) => JSON.stringify({ path, step, filter: "" });
  for (const [name, body, cause] of [
    ["place", "{", /JSON object/],
    ["place", "[".repeat(100_000), /nests more than 64/],
    ["place", place("0", -1), /"step" must be a whole number/],
    ["place", place("0", 1), /no step 1/],
    ["place", place("0 9", 1), /no choice 9 at step 1/],
    ["place", place("zero"), /column 1/],
    ["place", place("0 0*999999999"), /at most 10,000,000 steps/],
    ["save", '{"path": "0 loop 0"}', /loop does not come back/],
    ["add", JSON.stringify({ text: "G true", assumption: 99 }), /no fairness number 99/],
    ["add", JSON.stringify({ text: "!".repeat(200_000), assumption: 0 }), /at most 100,000 bytes/],
    ["checks/stop", '{"id": 99}', /no property number 99/],
    ["nothing", "{}", /no such request/],
  ]) {
    const [status, text] = await send(`${url}api/${name}`, {}, body);
    assert.equal(status, 400, text);
    assert.match(text, cause);
  }
  assert.equal((await send(`${url}api/load`, { headers: { "content-length": 2 ** 26 + 1 } }, "x"))[0], 413);
  assert.equal((await send(url, { headers: { padding: "x".repeat(70_000) } }))[0], 431);
  assert.equal((await send(`${url}api/checks`, {}))[0], 404);
  assert.equal((await send(`${url}api/place`, {}, place("0 0", 1)))[0], 200);
});
