// The board's rules, written again as plainly as possible and sharing no code with the product.

const NEXT = {
  todo: ["in-progress", "blocked"],
  "in-progress": ["ready-for-review", "blocked", "todo"],
  "ready-for-review": ["approved", "changes-requested", "in-progress"],
  "changes-requested": ["in-progress", "blocked"],
  approved: ["in-progress"],
  blocked: ["todo", "in-progress"],
};
export const AGENTS = ["ann", "bob", "cy"];

export function emptyModel() {
  const byAgent = (value) => Object.fromEntries(AGENTS.map((agent) => [agent, structuredClone(value)]));
  return { items: [], mail: byAgent([]), cursors: byAgent(0), openAsks: [] };
}

class Refusal extends Error {}

/** The model after a command, and the command's code. A refusal leaves the model as it was. */
export function step(model, { kind, ...input }) {
  const next = structuredClone(model);
  try {
    RULES[kind](next, input);
    return { model: next, code: "ok" };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { model, code: error.message };
  }
}

function refuse(code): never {
  throw new Refusal(String(code));
}

const itemOf = (model, id) => model.items[id - 1] ?? refuse("WL7402");
const isReady = (model, item) => item.after.every((id) => itemOf(model, id).state === "approved");
const waitsFor = (model, id, target) =>
  id === target || itemOf(model, id).after.some((next) => waitsFor(model, next, target));
const isSuperseded = (item) => new Set(item.offers).size > 1;
const closeAsks = (model, closes) => {
  model.openAsks = model.openAsks.filter((ask) => !closes(ask));
};

function move(model, { id, state, by, force = false, commit = undefined, note = null, re = [] }) {
  const item = itemOf(model, id);
  const isVerdict = state === "approved" || state === "changes-requested";
  if (!NEXT[item.state].includes(state)) refuse("WL7403");
  const underReview = isVerdict ? item.history.at(item.reviewEntry).commit : undefined;
  if (commit && underReview && commit !== underReview) refuse("WL7403");
  if (!commit && underReview && isSuperseded(item)) refuse("WL7403");
  const mail = (model.mail[by] ?? []).filter((message) => message.item === id);
  const seen = mail.filter(({ number }) => number <= model.cursors[by] || re.includes(number));
  const offers = (messages) => messages.some((message) => message.commit === underReview);
  if (!commit && underReview && offers(mail) && seen.length > 0 && !offers(seen)) refuse("WL7403");
  const entitled = isVerdict ? item.reviewer : state === "ready-for-review" ? item.assignee : null;
  const isEarly = state === "in-progress" && ["todo", "blocked"].includes(item.state) && !isReady(model, item);
  const forced = isEarly || (by !== null && entitled !== null && by !== entitled);
  if (forced && !force) refuse("WL7403");
  item.state = state;
  if (state === "in-progress") item.starter = by;
  if (isVerdict) item.offers = [];
  else if (state === "ready-for-review" && commit) item.offers.push(commit);
  item.reviewEntry = item.history.length;
  item.history.push({ to: state, by, note, commit: commit ?? underReview, forced: forced || undefined });
}

function send(model, { to, from, subject, body, item: named, verdict, ask, re, withdraw, commit, force }) {
  const answered = re.map((number) => model.mail[from][number - 1] ?? refuse(null));
  const [inherited, another] = new Set(answered.map(({ item }) => item).filter(Boolean));
  if (!named && another && verdict) refuse(null);
  const id = named ?? (another ? null : inherited) ?? null;
  const item = id && itemOf(model, id);
  for (const number of withdraw) {
    const target = model.mail[to[0]][number - 1];
    if (to.length > 1 || !target?.ask || target.from !== from) refuse(null);
  }
  if (item && verdict) {
    const read = isSuperseded(item) ? model.mail[from].slice(0, model.cursors[from]) : [];
    const meant = re.length > 0 ? answered : read;
    const request = model.mail[from].findLast(
      (message) => meant.includes(message) && message.item === id && message.commit,
    );
    move(model, { id, state: verdict, by: from, force, commit: commit ?? request?.commit, note: subject, re });
  } else if (commit && item?.state === "ready-for-review" && from === (item.assignee ?? item.starter)) {
    if (commit !== item.history[item.reviewEntry].commit) {
      item.offers.push(commit);
      item.reviewEntry = item.history.push({ to: item.state, by: from, note: subject, commit }) - 1;
    }
  }
  for (const agent of to) {
    const number = model.mail[agent].length + 1;
    const lists = { re: re.length ? re : undefined, withdraw: withdraw.length ? withdraw : undefined };
    model.mail[agent].push({
      number,
      from,
      to: agent,
      item: id,
      subject,
      body,
      verdict,
      ask: ask || undefined,
      commit,
      ...lists,
    });
    if (ask) model.openAsks.push({ to: agent, number, from, item: id });
  }
  closeAsks(model, (open) => open.to === from && (re.includes(open.number) || (verdict && id && open.item === id)));
  closeAsks(model, (open) => open.to === to[0] && withdraw.includes(open.number));
}

const RULES = {
  move,
  send,
  add(model, { title, body, assignee, reviewer, after, by }) {
    for (const id of after) itemOf(model, id);
    const history = [{ to: "todo", by, note: null }];
    model.items.push({
      id: model.items.length + 1,
      title,
      body,
      state: "todo",
      assignee,
      reviewer,
      after,
      history,
      offers: [],
    });
  },
  take(model, { id, by }) {
    const isFor = (item) => item.assignee === by || (item.assignee === null && item.reviewer !== by);
    const isFree = (item) => item.state === "todo" && isFor(item) && isReady(model, item);
    const item = id ? itemOf(model, id) : (model.items.find(isFree) ?? refuse("WL7404"));
    if (!isFree(item)) refuse("WL7403");
    item.assignee = by;
    move(model, { id: item.id, state: "in-progress", by });
  },
  edit(model, { id, by, ...values }) {
    const item = itemOf(model, id);
    const fields = ["title", "body", "assignee", "reviewer", "after"];
    const edited = fields.filter((field) => field in values && String(values[field]) !== String(item[field]));
    for (const other of values.after ?? []) itemOf(model, other);
    if (values.after?.some((other) => waitsFor(model, other, id))) refuse(null);
    Object.assign(item, values);
    if (edited.length > 0) item.history.push({ to: item.state, by, edited });
  },
  comment(model, { id, by, text }) {
    const item = itemOf(model, id);
    item.history.push({ to: item.state, by, note: text });
  },
  /** Reads up to `limit` unread messages. */
  watch(model, { agent, limit }) {
    if (model.cursors[agent] === model.mail[agent].length) refuse("WL7404");
    model.cursors[agent] = Math.min(model.cursors[agent] + limit, model.mail[agent].length);
  },
};
