import { expect, test } from "vitest";
import { BOARD, emptyProject } from "./support/project";

test("two agents take an item through a rejection to approval", async () => {
  const project = emptyProject();
  const implementer = { as: "implementer" };
  const reviewer = { as: "reviewer" };
  project.run(["init"]);
  project.run(["add", "Add the orders module", "--assignee", "implementer", "--reviewer", "reviewer"]);

  for (const verdict of ["changes-requested", "approved"]) {
    const request = project.jsonLater(["watch", "reviewer"]);
    project.run(["status", "1", "in-progress"], implementer);
    project.run(["status", "1", "ready-for-review"], implementer);
    project.run(["send", "reviewer", "Ready", "--item", "1"], implementer);
    expect((await request).messages).toMatchObject([{ from: "implementer", subject: "Ready", item: 1 }]);

    const answer = project.jsonLater(["watch", "implementer"]);
    project.run(["send", "implementer", "Review", "--item", "1", "--verdict", verdict, "--body", "Why."], reviewer);
    expect((await answer).messages).toMatchObject([{ from: "reviewer", body: "Why.", verdict }]);
  }

  expect(project.json(["status"])).toMatchObject({
    items: [{ id: 1, state: "approved" }],
    inboxes: [
      { agent: "implementer", messages: 2, cursor: 2, unread: 0 },
      { agent: "reviewer", messages: 2, cursor: 2, unread: 0 },
    ],
  });
  expect(project.read(`${BOARD}/to-implementer/0002-review.md`).replace(/at: .*/, "at: now")).toBe(
    "---\nfrom: reviewer\nto: implementer\nitem: 1\nsubject: Review\nat: now\n---\n\nWhy.\n\nVERDICT: APPROVED\n",
  );
});
