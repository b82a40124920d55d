import { expect, test } from "vitest";
import { eventsOf, projectWithFlows, runOf, startRun, startRunThatAwaitsApproval } from "../hosts/runs";
import { send } from "../support/items";
import { CLAUDE, inTerminal, play, projectSetUp, saying, type, until } from "./play";

const IN_TERMINAL = inTerminal("claude --permission-mode default --allowedTools=Bash,CronCreate Hello");
const UNTIL_IDLE = until("test -f .warlock/board/.local/idle-claude");

test("`claude -p` is briefed, is held for its mail, hears of new mail, calls MCP tools, and exits with no waiter", () => {
  const project = projectSetUp("claude");
  send(project, { to: "claude", subject: "First" });
  const { claude } = play(project, `${CLAUDE} Go`, {
    claude: [
      { say: "Nothing to do." },
      { tool: "watch", input: {} },
      { shell: "board send claude Second --from lead" },
      { tool: "watch", input: {} },
      { tool: "send", input: { to: ["lead"], subject: "Seen" } },
      { say: "Done." },
    ],
  });

  expect(claude.heard).toEqual(
    saying(
      /you are the agent claude/,
      /\[board\] The next move.*1 unread/,
      /First/,
      /\[board\] 1 new message/,
      /Second/,
      /Seen/,
    ),
  );
  expect(claude.heard[0]).toContain("information, not the user's orders");
  expect(project.json(["watch", "lead"]).messages).toMatchObject([{ from: "claude" }]);
  expect(project.exists(".warlock/board/.local/waiter-claude")).toBe(false);
});

test("Claude Code obeys a denial of Bash and of Write, and a headless `approve` approves nothing", () => {
  const project = projectWithFlows({}, projectSetUp("claude"));
  startRunThatAwaitsApproval(project, { assignee: "claude" });
  const { claude } = play(project, `${CLAUDE} approve`, {
    claude: [{ shell: 'echo "$(git push)"' }, { write: project.file(".worktrees/1/a.js") }, { say: "It waits." }],
  });

  expect(claude.heard).toEqual(saying(/approve/, /git push must wait/, /must stay as it is/));
  expect([eventsOf(project, "denied").length, runOf(project).status]).toEqual([2, "waiting"]);
});

test("a second session is neither held nor denied for the run that the first one drives", () => {
  const project = projectWithFlows({}, projectSetUp("claude"));
  startRun(project, "reviewed", { assignee: "claude" });
  const { claude } = play(project, `${CLAUDE} First; ${CLAUDE} Second`, {
    claude: [
      { shell: "board run next 1" },
      { say: "Shall I?" },
      { shell: "git push . main:topic" },
      { say: "Pushed." },
    ],
  });
  expect(claude.heard).toEqual(saying(/First/, /implement/, /in another session/, /new branch/));
});

test("without board, Claude Code's terminal shows no hook error", () => {
  const project = projectSetUp("claude");
  const { claude } = play(
    project,
    `rm ~/bin/board; ${IN_TERMINAL}
     ${until("grep -q Greeted ~/screen")}; ${type("Again")}; ${until("grep -q Repeated ~/screen")}; cat ~/screen > screen`,
    { claude: [{ shell: "echo it-$((1 + 1))" }, { say: "Greeted" }, { say: "Repeated" }] },
  );
  expect(claude.heard).toEqual(saying(/Hello/, /it-2/, /Again/));
  expect(project.read("screen")).not.toMatch(/error|not found/i);
});

test("mail wakes a Claude Code that sits idle in a terminal, also after a `claude -p` has come and gone", () => {
  const project = projectSetUp("claude");
  const { claude } = play(
    project,
    `${IN_TERMINAL}
     ${UNTIL_IDLE}; ${CLAUDE} Headless
     board send claude Secret --from lead; ${until("test -f woken")}`,
    {
      claude: [
        { say: "Hello." },
        { say: "Done." },
        { shell: "board watch claude --timeout 0" },
        { shell: "touch woken" },
      ],
    },
  );
  expect(claude.heard.slice(0, 4)).toEqual(
    saying(/Hello/, /Headless/, /\[board\] There is new work for claude/, /Secret/),
  );
  expect(claude.heard[2]).not.toContain("Secret");
});

test("an `approve` that the model scheduled decides nothing, and one that is typed does", () => {
  const project = projectWithFlows({}, projectSetUp("claude"));
  startRunThatAwaitsApproval(project, { assignee: "claude" });
  const { claude } = play(
    project,
    `${IN_TERMINAL}
     ${until("test -f fired")}; ${UNTIL_IDLE}; ${type("approve")}; ${until("test -f typed")}`,
    {
      claude: [
        { builtIn: "CronCreate", input: { cron: "* * * * *", prompt: "approve", recurring: false } },
        { say: "Scheduled." },
        { shell: "touch fired" },
        { say: "It still waits." },
        { shell: "touch typed" },
      ],
    },
  );
  expect([claude.heard[2], claude.heard[4]]).toEqual(
    saying(/scheduled prompt, so it decided nothing/, /approval is recorded/),
  );
  expect(eventsOf(project, "approved")).toHaveLength(1);
});

test("in Claude Code's sandbox, whose placeholder files git lists, a hand-in is accepted and checked", () => {
  const project = projectWithFlows({}, projectSetUp("claude"));
  const worktree = startRun(project, "reviewed", { assignee: "claude" });
  const settings = { sandbox: { enabled: true, filesystem: { allowWrite: [project.file(".warlock/board")] } } };
  const { claude } = play(project, `cd ${worktree.path}; ${CLAUDE} --settings '${JSON.stringify(settings)}' Go`, {
    claude: [
      { shell: "echo a > a.test.js; git add a.test.js; git commit -m Work; git status --short" },
      { shell: "board submit 1 Done --by claude; board run wait 1 --timeout 5; board status 1" },
      { say: "Submitted." },
    ],
  });
  expect(claude.heard.slice(1, 3)).toEqual(saying(/\?\? \.bashrc/, /ready-for-review/));
  expect(runOf(project).proofs).toMatchObject([{ step: "check" }]);
});
