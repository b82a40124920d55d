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

export const INBOXES = [...AGENTS, "human"];

export function emptyModel() {
  const byAgent = (value) => Object.fromEntries(INBOXES.map((agent) => [agent, structuredClone(value)]));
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
const isReady = (model, item) =>
  item.after.every((id) => itemOf(model, id).state === "approved" || itemOf(model, id).closed);
const isUnderWay = ({ state }) => ["in-progress", "ready-for-review", "changes-requested"].includes(state);
const workerOf = (item) => item.assignee ?? (item.state === "todo" ? null : item.starter) ?? null;
const awaitable = (model, ids) => ids.map((id) => itemOf(model, id)).some(({ closed }) => closed) && refuse(null);
const waitsFor = (model, id, target) =>
  id === target || itemOf(model, id).after.some((next) => waitsFor(model, next, target));
const isSuperseded = (item) => new Set(item.offers).size > 1;
const closeAsks = (model, closes) => {
  model.openAsks = model.openAsks.filter((ask) => !closes(ask));
};

function deliver(model, message) {
  const number = model.mail[message.to].length + 1;
  model.mail[message.to].push({ number, verdict: null, ...message });
  const item = model.items[message.item - 1];
  if (item?.history.length > 1 && !message.verdict) item.round.push(`${message.to}/${number}`);
  if (message.ask) model.openAsks.push({ to: message.to, number, from: message.from, item: message.item });
}

const askOf = (model, { to, number }) => model.mail[to][number - 1];
const endRequests = (model, id) => closeAsks(model, (open) => open.item === id && askOf(model, open).request);

function requestReview(model, item, from) {
  endRequests(model, item.id);
  const { commit } = item.history[item.reviewEntry];
  deliver(model, { from, to: item.reviewer ?? "human", item: item.id, ask: true, request: true, commit });
}

/** `before` and `after` are the item around an edit or a closing. */
function tell(model, before, after, by) {
  if (!isUnderWay(before)) return;
  const isAsked =
    before.state === "ready-for-review" && (before.reviewer || before.history[before.reviewEntry].requested);
  for (const to of new Set([workerOf(before), workerOf(after), isAsked && (before.reviewer ?? "human")])) {
    if (to && to !== by) deliver(model, { from: by ?? "board", to, item: before.id });
  }
}

function move(
  model,
  { id, state, by, force = false, commit = undefined, note = null, re = [], requested = undefined },
) {
  const item = itemOf(model, id);
  const isVerdict = state === "approved" || state === "changes-requested";
  if (!NEXT[item.state].includes(state) && !(requested && item.state === state)) refuse("WL7403");
  const underReview = isVerdict ? item.history.at(item.reviewEntry).commit : undefined;
  if (commit && underReview && commit !== underReview) refuse("WL7403");
  if (!commit && underReview && isSuperseded(item)) refuse("WL7403");
  const mail = (model.mail[by] ?? []).filter((message) => message.item === id);
  const seen = mail.filter(({ number }) => number <= model.cursors[by] || re.includes(number));
  const offers = (messages) => messages.some((message) => message.commit === underReview);
  if (!commit && underReview && offers(mail) && seen.length > 0 && !offers(seen)) refuse("WL7403");
  const unreadEdit = (message) =>
    item.newsOfEdits?.includes(`${by}/${message.number}`) && message.number > model.cursors[by];
  if (state === "approved" && !force && mail.some(unreadEdit)) refuse("WL7403");
  const askedPerson = item.history[item.reviewEntry]?.requested && by === workerOf(item) ? "human" : null;
  const entitled = isVerdict ? (item.reviewer ?? askedPerson) : state === "ready-for-review" ? item.assignee : null;
  const isEarly = state === "in-progress" && ["todo", "blocked"].includes(item.state) && !isReady(model, item);
  const forced = isEarly || (item.closed && state !== "todo") || (by !== null && entitled !== null && by !== entitled);
  if (forced && !force) refuse("WL7403");

  const covered = commit ?? (state === "ready-for-review" && !requested ? item.earlyOffer : underReview);
  if (item.state === "ready-for-review" || state === "todo") item.earlyOffer = undefined;
  if (item.state === "in-progress" && state === "todo") item.starter = null;
  const takesOver = ["todo", "changes-requested"].includes(item.state) && by !== item.reviewer;
  if (state === "in-progress" && by && (takesOver || !item.starter)) item.starter = by;
  if (item.state !== state) Object.assign(item, { newsOfEdits: [], isReassigned: false });
  Object.assign(item, { state, closed: undefined });
  if (isVerdict) Object.assign(item, { offers: [], round: [] });
  else if (state === "ready-for-review" && covered) item.offers.push(covered);
  item.reviewEntry = item.history.length;
  item.history.push({ to: state, by, note, commit: covered, forced: forced || undefined, requested });
  endRequests(model, id);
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
  const successors = verdict && item?.isReassigned && item.assignee && item.assignee !== from ? [item.assignee] : [];
  let requestOnly: true | undefined;
  if (item && verdict) {
    const read = isSuperseded(item) ? model.mail[from].slice(0, model.cursors[from]) : [];
    const meant = re.length > 0 ? answered : read;
    const request = model.mail[from].findLast(
      (message) => meant.includes(message) && message.item === id && message.commit,
    );
    const offer = item.history[item.reviewEntry] ?? {};
    const namesCommit = (message) =>
      message.item === id && message.ask && message.commit && item.round.includes(`${message.to}/${message.number}`);
    const askedWithCommit = [from, item.reviewer ?? "human"].some((agent) => model.mail[agent].some(namesCommit));
    requestOnly = offer.requested || (offer.commit && askedWithCommit) || undefined;
    move(model, { id, state: verdict, by: from, force, commit: commit ?? request?.commit, note: subject, re });
  } else if (commit && item && isUnderWay(item) && from === workerOf(item)) {
    const isInReview = item.state === "ready-for-review";
    if (commit !== (isInReview ? item.history[item.reviewEntry].commit : item.earlyOffer)) {
      const entry = item.history.push({ to: item.state, by: from, note: subject, commit }) - 1;
      Object.assign(
        item,
        isInReview ? { reviewEntry: entry, offers: [...item.offers, commit] } : { earlyOffer: commit },
      );
    }
  }
  for (const agent of new Set([...to, ...successors])) {
    const lists = { re: re.length ? re : undefined, withdraw: withdraw.length ? withdraw : undefined };
    deliver(model, {
      from,
      to: agent,
      item: id,
      subject,
      body,
      verdict,
      ask: ask || undefined,
      commit,
      ...lists,
      requestOnly,
    });
  }
  const isRequest = (open) => askOf(model, open).request || askOf(model, open).commit;
  const isJudged = (open) => verdict && id && open.item === id && (!requestOnly || isRequest(open));
  closeAsks(model, (open) => open.to === from && (re.includes(open.number) || isJudged(open)));
  closeAsks(model, (open) => open.to === to[0] && withdraw.includes(open.number));
}

const RULES = {
  move,
  send,
  add(model, { title, body, assignee, reviewer, after, priority, by }) {
    awaitable(model, after);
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
      priority,
      offers: [],
      round: [],
    });
  },
  take(model, { id, by }) {
    const isFor = (item) => item.assignee === by || (item.assignee === null && item.reviewer !== by);
    const isFree = (item) => item.state === "todo" && isFor(item) && isReady(model, item);
    const rank = (item) => ({ urgent: 0, low: 4 })[item.priority] ?? 2;
    const inOrder = model.items.toSorted((a, b) => rank(a) + Number(!a.assignee) - rank(b) - Number(!b.assignee));
    const item = id ? itemOf(model, id) : (inOrder.find(isFree) ?? refuse("WL7404"));
    if (!isFree(item)) refuse("WL7403");
    item.assignee = by;
    move(model, { id: item.id, state: "in-progress", by });
  },
  edit(model, { id, by, ...values }) {
    const item = itemOf(model, id);
    const fields = ["title", "body", "assignee", "reviewer", "after", "priority"];
    const edited = fields.filter(
      (field) => values[field] !== undefined && String(values[field]) !== String(item[field]),
    );
    if (edited.includes("after")) awaitable(model, values.after);
    if (values.after?.some((other) => waitsFor(model, other, id))) refuse(null);
    if (edited.length === 0) return;
    const before = structuredClone(item);
    for (const field of edited) item[field] = values[field];
    item.history.push({ to: item.state, by, edited });
    const counts = Object.fromEntries(INBOXES.map((agent) => [agent, model.mail[agent].length]));
    item.isReassigned ||= edited.includes("assignee");
    if (edited.some((field) => fields.indexOf(field) < 4)) tell(model, before, item, by);
    if (edited.includes("reviewer")) endRequests(model, id);
    if (edited.includes("reviewer") && item.state === "ready-for-review" && (item.reviewer ?? "human") !== by)
      requestReview(model, item, workerOf(item) ?? by ?? "board");
    const news = INBOXES.flatMap((agent) =>
      model.mail[agent].slice(counts[agent]).map(({ number }) => `${agent}/${number}`),
    );
    if (edited.includes("title") || edited.includes("body")) item.newsOfEdits?.push(...news);
  },
  submit(model, { id, by, commit, note }) {
    const item = itemOf(model, id);
    if (!isUnderWay(item)) refuse("WL7403");
    const from = by ?? workerOf(item) ?? refuse(null);
    if (item.state === "changes-requested") move(model, { id, state: "in-progress", by });
    move(model, { id, state: "ready-for-review", by, commit, note, requested: true });
    requestReview(model, item, from);
  },
  close(model, { id, by, duplicateOf }) {
    const item = itemOf(model, id);
    if (item.closed) refuse("WL7403");
    if (duplicateOf === id) refuse(null);
    awaitable(model, duplicateOf ? [duplicateOf] : []);
    tell(model, item, item, by);
    if (item.state === "ready-for-review") item.earlyOffer = undefined;
    Object.assign(item, { state: "blocked", closed: { by, duplicateOf } });
    item.history.push({ to: "blocked", by, note: duplicateOf ? `Duplicate of #${duplicateOf}.` : null, closed: true });
    closeAsks(model, (open) => open.item === id);
    for (const other of model.items.filter(
      ({ after, state, closed }) => after.includes(id) && state !== "approved" && !closed,
    )) {
      const heirs = duplicateOf && !waitsFor(model, duplicateOf, other.id) ? [duplicateOf] : [];
      other.after = [...new Set(other.after.flatMap((awaited) => (awaited === id ? heirs : awaited)))];
      other.history.push({ to: other.state, by, edited: ["after"] });
    }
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
