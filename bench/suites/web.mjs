import { once } from "node:events";
import fs from "node:fs";
import { moveBoardItem } from "../../dist/index.js";
import { median, megabytes } from "../support/bench.mjs";
import { executablePath, launchChromium } from "../support/chromium.mjs";

const STARTS = 5;
const VIEWS = {
  "the board": "board",
  "a search": "board?q=cache+no-such-word",
  "an item": "items/1",
  "an inbox": "inboxes/reviewer",
};

/** The page's requests, how soon it is usable and shows a change, and what the server costs. */
export default async function web(bench) {
  const browser = executablePath && (await launchChromium());
  if (!browser) console.log("There is no chromium on PATH, so the page itself is left out.");
  try {
    if (browser) await untilDiffIsReadable(bench, browser);
    for (const size of bench.sizes) {
      const cwd = bench.board(size);
      if (browser)
        await untilUsable(bench, browser, { name: "serve starts", size }, (open) => withServer(bench, cwd, open));
      await withServer(bench, cwd, async (server) => {
        await requests(bench, server, size);
        if (browser) await untilUsable(bench, browser, { name: "the URL is opened", size }, (open) => open(server));
        if (browser) await withPage(browser, (page) => untilOnScreen(bench, page, server, size));
        if (process.platform !== "linux") return;
        const peakMb = megabytes(fs.readFileSync(`/proc/${server.pid}/status`, "utf8"), "VmHWM");
        bench.report({ name: "the server, after all of these", size, peakMb, target: "150 MB", missed: peakMb > 150 });
      });
    }
  } finally {
    await browser?.close();
  }
}

async function requests(bench, { url }, size) {
  const { origin, hash } = new URL(url);
  const headers = { Authorization: `Bearer ${hash.replace("#key=", "")}` };
  const time = async (address, init) => {
    const started = performance.now();
    const response = await fetch(`${origin}/api/${address}`, { headers, ...init });
    const text = await response.text();
    if (!response.ok) throw new Error(`${address}: ${text}`);
    return { ms: performance.now() - started, bytes: text.length };
  };
  for (const [name, address] of Object.entries(VIEWS))
    await bench.inTurns({ name: `GET ${name}`, size }, () => time(address));
  // The server remembers what a word found, so only a new one opens every message.
  let words = 0;
  await bench.inTurns({ name: "GET a search for a new word", size }, () => time(`board?q=${words++}-nowhere`));
  const comment = { method: "POST", body: JSON.stringify({ id: 1, text: "Noted" }) };
  await bench.inTurns({ name: "POST a comment", size }, () => time("comment", comment));
}

/** Until the first cards are on screen, in a new browser profile. `withUrl` provides the server. */
async function untilUsable(bench, browser, { name, size }, withUrl) {
  const times = [];
  for (let round = 0; round < STARTS; round++) {
    await withPage(browser, (page) => {
      const started = Date.now();
      return withUrl(async ({ url }) => {
        await page.goto(url, { waitUntil: "commit" });
        times.push((await page.evaluate(whenPainted, ".card")) - started);
      });
    });
  }
  const ms = median(times);
  bench.report({ name: `${name} → usable`, size, ms, target: "1000 ms", missed: ms > 1000 });
}

/** From a click on Review until the lines are on screen, for 2,000 changed lines in one file and in many. */
async function untilDiffIsReadable(bench, browser) {
  for (const files of [1, 40]) {
    const cwd = bench.board(0);
    const git = (...args) =>
      bench.run("git", ["-c", "user.name=bench", "-c", "user.email=bench@localhost", ...args], { cwd });
    const commit = (version) => {
      const line = (_, at) => `export const total${at} = round(price * ${version}, "EUR"); // line ${at}\n`;
      for (let file = 0; file < files; file++)
        fs.writeFileSync(`${cwd}/cart${file}.ts`, Array.from({ length: 1000 / files }, line).join(""));
      git("add", "-A");
      git("commit", "-m", `Version ${version}`);
    };
    git("init", "-b", "main");
    commit(1);
    git("switch", "-c", "work");
    const id = String(bench.json(cwd, ["add", "Prices", "--assignee", "claude"]).item.id);
    bench.json(cwd, ["take", id, "--by", "claude"]);
    commit(2);
    bench.json(cwd, ["submit", id, "--by", "claude"]);

    const times = [];
    const review = async (page, url) => {
      await page.goto(url);
      await page.evaluate(whenPainted, ".card");
      const started = await page.evaluate(() => [Date.now(), document.querySelector('[href$="/change"]').click()][0]);
      times.push((await page.evaluate(whenPainted, ".line")) - started);
    };
    await withServer(bench, cwd, async ({ url }) => {
      for (let round = 0; round < STARTS; round++) await withPage(browser, (page) => review(page, url));
    });
    const [name, ms] = [
      `a diff of 2,000 lines in ${files === 1 ? "one file" : `${files} files`} → readable`,
      median(times),
    ];
    bench.report({ name, ms, target: "500 ms", missed: ms > 500 });
  }
}

/** The change is made by this process, so that the time holds no start of Node. It does hold the commit. */
async function untilOnScreen(bench, page, { url, cwd, pid }, size) {
  const { id } = bench.json(cwd, ["add", "Moved to and fro"]).item;
  await page.goto(url);
  await page.evaluate(whenPainted, ".card");
  const [times, reads] = [[], []];
  for (let round = 0; round < bench.rounds; round++) {
    const [state, column] = round % 2 ? ["todo", "To do"] : ["blocked", "Blocked"];
    const painted = page.evaluate(whenPainted, `[aria-label="${column}"] [href="/items/${id}"]`);
    await page.waitForTimeout(150);
    const [started, before] = [Date.now(), readCalls(pid)];
    moveBoardItem(id, state, {}, cwd);
    times.push((await painted) - started);
    reads.push(readCalls(pid) - before);
  }
  const ms = median(times);
  const figure = median(reads) ? `${median(reads)} read calls` : undefined;
  bench.report({ name: "a move starts → it is on screen", size, ms, figure, target: "100 ms", missed: ms > 100 });
}

/** Runs in the page. Resolves to the time after the first frame that holds the element. */
function whenPainted(selector) {
  return new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

/** Counted by the kernel, on Linux. Reading the whole board again would take two for each file. */
function readCalls(pid) {
  const file = `/proc/${pid}/io`;
  return fs.existsSync(file) ? Number(fs.readFileSync(file, "utf8").match(/syscr: (\d+)/)[1]) : 0;
}

async function withServer(bench, cwd, use) {
  const { child, exited } = bench.start(cwd, ["serve", "--port", "0", "--json"], ["ignore", "pipe", "inherit"]);
  try {
    const { url } = JSON.parse((await once(child.stdout, "data"))[0]);
    await use({ url, cwd, pid: child.pid });
  } finally {
    child.kill();
    await exited;
  }
}

async function withPage(browser, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await use(page).finally(() => page.close());
}
