import { expect, test } from "vitest";
import { isPlainAnswer } from "../../../src/hosts/hook/plain-answer";

test.each([
  {
    question: "May I drop the table?",
    answers: ["yes", "Yes, drop it", "No.", "no, keep it", "yes please", "Nope - we need it"],
    others: [
      ...["No idea, tell me more", "List its rows", "Fix the typo in README", "continue", "the table", "Hmm", "👍"],
      ...["Wait, what is in it?", "No, what is in it", "Yes, but show me first", "yes?", "Nobody knows", "no-one does"],
    ],
  },
  {
    question: "Shall I use Postgres, or `SQLite`?",
    answers: ["postgres", "Use Postgres.", "SQLite"],
    others: ["SQLite?", "Compare Postgres and SQLite", "Postgres or SQLite", "SQL", "MySQL", "..."],
  },
])("only a plain answer to $question counts", ({ question, answers, others }) => {
  expect([...answers, ...others].filter((message) => isPlainAnswer(message, question))).toEqual(answers);
});
