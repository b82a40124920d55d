import fs from "node:fs";
import { expect, test } from "vitest";
import { ENVELOPES } from "../support/envelopes";
import { BOARD, emptyProject, type Project, ROOT } from "../support/project";

/** Runs each `<schema>: <command line>` in turn. */
function expectEnvelopes(project: Project, script: string) {
  for (const line of script.trim().split(/\s*\n\s*/)) {
    const [kind, command] = line.split(": ");
    const { exit, stdout, stderr } = project.run([...command.split(" "), "--json"], { as: "ann" });
    const envelope = JSON.parse(stdout);
    expect(ENVELOPES[kind].safeParse(envelope).error?.message, `${line}\n${stdout}`).toBeUndefined();
    expect({ exit, stdout, stderr }, line).toEqual({
      exit: envelope.ok ? 0 : kind === "timedOut" ? 3 : 1,
      stdout: `${JSON.stringify(envelope, null, 2)}\n`,
      stderr: "",
    });
  }
}

test("each success and each failure prints one object with its keys in order, and its exit code", () => {
  const project = emptyProject();
  project.git("init");
  project.commitAll();
  expectEnvelopes(
    project,
    `noBoard: status
     init: init
     item: add Orders --assignee ann --reviewer bob
     item: add Bills --body Text --after 1
     item: take
     timedOut: take
     notAllowed: take 1 --by bob
     notAllowed: status 1 ready-for-review --by bob
     item: status 1 ready-for-review --by bob --force --commit HEAD
     send: send bob,cy Ready --item 1 --ask --commit HEAD --body Text
     send: send cy Sorry --withdraw 1
     inbox: inbox bob
     inbox: inbox
     log: log
     watch: watch bob
     timedOut: watch bob --timeout 0
     send: send ann Good --from bob --re 1 --verdict approved
     item: edit 2 --body Other --assignee cy
     item: comment 2 Later
     item: add Taxes --priority high
     item: add Rates --after 3
     inbox: inbox bob
     item: take
     submit: submit 3 Done --commit HEAD
     close: close 3 Dropped --duplicate-of 2
     show: status 1 --until approved
     timedOut: status 2 --until approved --timeout 0
     list: status
     brief: status --brief
     log: log 1
     unknownItem: status 9
     badArgument: status 1 done
     badArgument: list
     doctor: doctor
     init: init --track`,
  );
  project.write(`${BOARD}/items/0002-bills.json`, "{");
  fs.symlinkSync("to-loop", project.file(`${BOARD}/to-loop`));
  expectEnvelopes(
    project,
    `list: status
     damaged: status 2
     unhealthy: doctor
     inaccessible: send loop Hello`,
  );
});

test("every action that speaks the envelope refuses an unknown flag with one", () => {
  const actions = fs
    .readdirSync(`${ROOT}/src/cli/actions`)
    .map((file) => file.replace(".ts", ""))
    .filter((name) => !["help", "hook", "mcp", "work"].includes(name));
  // `work` prints one envelope a line.
  expect(emptyProject().json(["work", "--no-such-flag"])).toMatchObject({ exit: 1, ok: false, code: null });
  expectEnvelopes(emptyProject(), actions.map((name) => `badArgument: ${name} --no-such-flag`).join("\n"));
});
