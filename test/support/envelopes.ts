import * as z from "zod";

// The envelopes as the manual gives them, written apart from the product's own schemas.

/** Exactly these keys, and in this order. */
const ordered = (shape) =>
  z
    .custom<object>((value) => value instanceof Object)
    .check(({ value, issues }) => {
      const keys = Object.keys(value);
      const expected = Object.keys(shape).filter((key) => keys.includes(key));
      if (String(keys) !== String(expected)) issues.push({ code: "custom", input: value, message: `keys: ${keys}` });
    })
    .pipe(z.strictObject(shape));

const text = z.string();
const name = z.string().regex(/^[a-z0-9][a-z0-9-]*$/);
const time = z.iso.datetime({ precision: 3 });
const number = z.int().positive();
const count = z.int().nonnegative();
const state = z.enum(["todo", "in-progress", "ready-for-review", "changes-requested", "approved", "blocked"]);
const verdict = z.enum(["approved", "changes-requested"]);
// An added key appears only when it has a value.
const flag = z.literal(true).optional();
const added = text.min(1).optional();
const list = (element) => z.array(element).min(1).optional();
const commit = z
  .string()
  .regex(/^[0-9a-f]{40}$/)
  .optional();

const entry = {
  from: state.nullable(),
  to: state,
  by: name.nullable(),
  at: time,
  note: text.nullable(),
  commit,
  forced: flag,
  edited: list(text),
  earlier: ordered({ title: added, bodyFile: added }).optional(),
  requested: flag,
  closed: flag,
};
const brief = {
  id: number,
  title: text,
  state,
  assignee: name.nullable(),
  reviewer: name.nullable(),
  createdAt: time,
  updatedAt: time,
};
const closed = ordered({ by: name.nullable(), at: time, reason: added, duplicateOf: number.optional() }).optional();
const place = { branch: added, checkout: added };
const details = { after: list(number), priority: added, ...place, closed };
const item = ordered({ ...brief, history: z.array(ordered(entry)).min(1), body: added, ...details });
const head = { from: name, to: name, item: number.nullable(), subject: text, at: time };
const mail = {
  number,
  file: text,
  ...head,
  body: text,
  verdict: verdict.nullable(),
  ask: flag,
  re: list(number),
  withdraw: list(number),
  commit,
  request: flag,
  requestOnly: flag,
};
const message = ordered(mail);
const summaries = z.array(ordered({ number, ...head, verdict: verdict.optional(), commit }));
const inboxes = z.array(ordered({ agent: name, messages: count, cursor: count, unread: count }));
const problems = z.array(ordered({ file: text, problem: text, remedy: text }));
const logEntry = z.union([
  ordered({ ...entry, kind: z.enum(["created", "move", "comment", "edit"]), item: number, title: text, body: added }),
  ordered({ kind: z.literal("message"), ...mail, open: flag }),
]);

const success = (shape) => ordered({ ok: z.literal(true), ...shape, warnings: list(text) });
const failure = (code, shape = {}) =>
  ordered({ ok: z.literal(false), code: z.literal(code), message: text.min(1), ...shape, warnings: list(text) });

export const ENVELOPES = {
  init: success({
    directory: z.literal(".warlock/board"),
    created: z.boolean(),
    gitignoreUpdated: z.boolean(),
    project: added,
    tracked: flag,
  }),
  item: success({ item }),
  show: success({ item, next: z.array(state) }),
  list: success({ schemaVersion: z.literal(1), items: z.array(item), inboxes }),
  brief: success({ schemaVersion: z.literal(1), items: z.array(ordered({ ...brief, ...details })), inboxes }),
  send: success({ message, item: item.nullable(), messages: list(message) }),
  submit: success({ item, message }),
  close: success({ item, dependents: list(number) }),
  watch: success({ timedOut: z.literal(false), agent: name, messages: z.array(message).min(1), cursor: number }),
  inbox: success({
    agent: name.nullable(),
    unread: summaries,
    awaiting: summaries,
    waitingOn: summaries,
    items: z.array(ordered({ id: number, title: text, state, command: text, ...place })),
    free: ordered({ count: number, command: text }).optional(),
  }),
  log: success({ entries: z.array(logEntry) }),
  doctor: success({ problems: problems.length(0), fixed: problems }),
  badArgument: failure(null),
  noBoard: failure("WL7401"),
  unknownItem: failure("WL7402"),
  notAllowed: failure("WL7403", { overridable: flag }),
  timedOut: failure("WL7404", { timedOut: z.literal(true) }),
  damaged: failure("WL7405", { file: text, cause: text }),
  unhealthy: failure("WL7405", { problems: problems.min(1), fixed: problems }),
  inaccessible: failure("WL7406", { landed: z.boolean() }),
};
