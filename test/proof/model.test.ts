import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as library from "../../src";
import { WarlockError } from "../../src/errors";
import { intercepting, isLink, isSync, systemError } from "../support/faults";
import { AGENTS, emptyModel, INBOXES, step } from "../support/model";
import { readTree, restoreTree } from "../support/power-cut";
import { projectWithBoard } from "../support/project";
import { propertyRuns } from "../support/property";

vi.mock("../../src/git/git", () => ({
  resolveCommit: (_cwd, revision) => revision,
  tryGit: () => ({ ok: false, stdout: "" }),
}));

const agent = fc.constantFrom(...AGENTS);
const sometimes = (value, nil = undefined) => fc.oneof({ weight: 2, arbitrary: fc.constant(nil) }, value);
const agentOrNone = fc.option(agent, { freq: 2 });
// Few values, so that commands meet on the same items and messages.
const id = fc.constantFrom(1, 1, 1, 2, 2, 3, 4);
const ids = sometimes(fc.uniqueArray(id, { minLength: 1, maxLength: 2 }), []);
const words = fc.constantFrom("One", "Two words", "Trois: é");
const commit = fc.option(fc.constantFrom("aaa", "bbb"), { freq: 2, nil: undefined });
const force = sometimes(fc.boolean());
const state = fc.constantFrom(...library.BOARD_STATES, "in-progress", "ready-for-review", "ready-for-review");
const kind = (name, fields, requiredKeys?) =>
  fc.record(fields, { noNullPrototype: true, requiredKeys }).map((input) => ({ kind: name, ...input }));

const described = {
  title: words,
  body: words,
  assignee: agentOrNone,
  reviewer: agentOrNone,
  after: ids,
  priority: sometimes(fc.constantFrom("urgent", "low")),
};
const move = kind("move", { id, state, by: agentOrNone, force, commit, note: fc.option(words) });
const send = kind("send", {
  to: fc.oneof(fc.tuple(agent), fc.uniqueArray(agent, { minLength: 1 })),
  from: agent,
  subject: words,
  body: words,
  item: fc.option(id, { freq: 3 }),
  verdict: sometimes(fc.constantFrom("approved", "changes-requested"), null),
  ask: fc.boolean(),
  re: ids,
  withdraw: sometimes(ids, []),
  commit,
  force,
});
const withdrawal = send.map((message) => ({ ...message, to: ["bob"], from: "ann", re: [], withdraw: [1] }));
const add = kind("add", { ...described, by: agentOrNone });
const change = fc.oneof(
  { weight: 4, arbitrary: move },
  { weight: 6, arbitrary: send },
  withdrawal,
  add,
  kind("take", { id: sometimes(id), by: agent }),
  { weight: 2, arbitrary: kind("submit", { id, by: agentOrNone, commit, note: words }) },
  kind("close", { id, by: agentOrNone, duplicateOf: sometimes(id) }),
  kind("comment", { id, text: words, by: agentOrNone }),
  kind("edit", { id, by: agentOrNone, ...described }, ["id", "by", "assignee"]),
);
const point = fc.nat(70);
const event = fc.oneof(
  { weight: 5, arbitrary: fc.record({ command: change }) },
  { weight: 2, arbitrary: fc.record({ command: change, point, rival: change }) },
  fc.record({ command: change, point, isKilled: fc.constant(true) }),
  fc.record({ command: kind("watch", { agent, limit: fc.integer({ min: 1, max: 3 }) }) }),
);
/** Two items, the first under review, and an ask, so that the random commands have something to work on. */
const opening = fc
  .tuple(add, add, commit, send)
  .map(([first, second, commit, message]) => [
    { ...first, after: [] },
    { ...second, after: second.after.filter((other) => other === 1) },
    ...["in-progress", "ready-for-review"].map((state) => ({ kind: "move", id: 1, state, by: null, commit })),
    { ...message, to: ["bob"], from: "ann", item: 1, verdict: null, ask: true, re: [], withdraw: [] },
  ]);
const history = fc.tuple(opening, fc.array(event, { maxLength: 60, size: "max" }));

const CALLS = {
  add: (input, cwd) => library.addBoardItem(input, cwd),
  move: ({ id, state, ...options }, cwd) => library.moveBoardItem(id, state, options, cwd),
  send: (input, cwd) => library.sendBoardMessage(input, cwd),
  take: (input, cwd) => library.takeBoardItem(input, cwd),
  submit: ({ id, ...options }, cwd) => library.submitBoardItem(id, options, cwd),
  close: ({ id, ...options }, cwd) => library.closeBoardItem(id, options, cwd),
  comment: ({ id, text, by }, cwd) => library.commentOnBoardItem(id, text, { by }, cwd),
  edit: ({ id, ...changes }, cwd) => library.editBoardItem(id, changes, cwd),
};

function perform({ kind, ...input }, cwd) {
  try {
    CALLS[kind](input, cwd);
    return "ok";
  } catch (error) {
    if (!(error instanceof WarlockError)) throw error;
    return String(error.code);
  }
}

/** Runs one event on the board. Gives its codes, and the orders of commands that would explain them. */
function happen({ command, point, rival, isKilled }, cwd) {
  let rivalCode: string | undefined;
  let hasCommitted = false;
  const hook = (operation, go, index) => {
    if (isKilled && index >= point) throw systemError("killed", operation);
    if (rival && index === point) rivalCode = perform(rival, cwd);
    const result = isSync(operation) ? undefined : go();
    hasCommitted ||= isLink(operation);
    return result;
  };
  const code = intercepting(hook, () => perform(command, cwd));
  if (isKilled) return [hasCommitted ? [[command, "ok"]] : []];
  const own = [command, code];
  if (!rivalCode) return [[own]];
  const other = [rival, rivalCode];
  return [
    [own, other],
    [other, own],
  ];
}

async function watch({ agent, limit }, model, cwd) {
  const mail = await library.watchBoard({ agent, limit, timeoutMs: 0 }, cwd).catch((error) => error);
  const unread = model.mail[agent].slice(model.cursors[agent]);
  expect(plain((mail.messages ?? []).map(withoutOwnWords))).toEqual(plain(unread.slice(0, limit)));
  return [[[{ kind: "watch", agent, limit }, mail.code ?? "ok"]]];
}

/** The board, in the model's shape. */
function observe(cwd) {
  const byAgent = (read) => Object.fromEntries(INBOXES.map((name) => [name, read(name)]));
  const entryOf = ({ from: _from, note, ...entry }) => (entry.edited ? entry : { ...entry, note });
  const { items, inboxes, warnings } = library.readBoardStatus(cwd);
  return plain({
    items: items.map((item) => ({ after: [], ...item, history: item.history.map(entryOf) })),
    mail: byAgent((name) => library.listBoardMessages(name, {}, cwd).map(withoutOwnWords)),
    cursors: byAgent((name) => inboxes.find((inbox) => inbox.agent === name)?.cursor ?? 0),
    openAsks: library
      .readBoardInbox({}, cwd)
      .awaiting.map(({ to, number, from, item }) => ({ to, number, from, item })),
    warnings,
  });
}

/** The model knows who gets the board's own messages, and not how they are worded. */
function withoutOwnWords({ subject, body, ...message }) {
  return /^(Review item|Item) \d/.test(subject) ? message : { ...message, subject, body };
}

function plain(value) {
  const leftOut = [
    "at",
    "createdAt",
    "updatedAt",
    "file",
    "reviewEntry",
    "offers",
    "starter",
    "earlyOffer",
    "round",
    "earlier",
    "newsOfEdits",
    "isReassigned",
  ];
  const { openAsks } = value;
  const sorted = openAsks?.toSorted((a, b) => a.to.localeCompare(b.to) || a.number - b.number);
  const text = JSON.stringify(openAsks ? { ...value, openAsks: sorted } : value, (key, inner) =>
    leftOut.includes(key) ? undefined : inner,
  );
  return JSON.parse(text);
}

test("random commands, raced and killed, leave the board as a plain model of the rules would", async () => {
  const { path: cwd } = projectWithBoard();
  const empty = readTree(cwd);
  const exercised = new Set<string>();
  const property = fc.asyncProperty(history, async ([first, events]) => {
    restoreTree(cwd, empty);
    let model = emptyModel();
    for (const event of [...first.map((command) => ({ command })), ...events]) {
      const orders = event.command.kind === "watch" ? await watch(event.command, model, cwd) : happen(event, cwd);
      const explained = orders.map((order) => {
        let next = model;
        const codes = order.map(([command]) => {
          const result = step(next, command);
          next = result.model;
          for (const feature of featuresOf(command)) exercised.add(`${feature} ${result.code}`);
          return result.code;
        });
        return { next, expected: { codes, board: plain(next) }, codes: order.map(([, code]) => code) };
      });
      const board = observe(cwd);
      const match =
        explained.find(({ expected, codes }) => isDeepStrictEqual(expected, { codes, board })) ?? explained[0];
      expect({ codes: match.codes, board }).toEqual(match.expected);
      model = match.next;
    }
  });
  await fc.assert(property, propertyRuns(40));

  // A generator that never reached a rule would pass whatever the product did.
  const successes = [
    "take",
    "edit after",
    "comment",
    "submit",
    "close",
    "watch",
    "send verdict",
    "send re",
    "send withdraw",
    "move approved",
  ];
  const refusals = ["take WL7403", "take WL7404", "move WL7402", "move WL7403", "edit after null", "send re null"];
  const wanted = [...successes.map((name) => `${name} ok`), ...refusals];
  expect(wanted.filter((feature) => !exercised.has(feature))).toEqual([]);
});

function featuresOf({ kind, state, after, re, withdraw, verdict, item }) {
  const used = {
    after: after?.length,
    re: re?.length,
    withdraw: withdraw?.length,
    verdict: verdict && item,
    [state]: state,
  };
  return [kind, ...Object.keys(used).flatMap((name) => (used[name] ? `${kind} ${name}` : []))];
}
