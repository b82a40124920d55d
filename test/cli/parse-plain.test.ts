import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAny } from "../../src/cli/arguments/parse-any";
import { parsePlain } from "../../src/cli/arguments/parse-plain";
import { flagsOf } from "../../src/cli/arguments/syntax";
import { AGENT_ACTIONS } from "../../src/cli/run/agent";
import { RUN_INIT } from "../../src/cli/run/init";
import { PERSON_ACTIONS } from "../../src/cli/run/person";
import { WATCH } from "../../src/cli/watch/once";
import { sendMessage } from "../../src/core/operations/send";
import { propertyRuns } from "../support/property";

const SEND = { name: "send", summary: "", fields: sendMessage.fields, words: ["to", "subject..."], examples: [""] };
const WORDS = ["1", "two words", "a\nb", "", "-", "@file"];
const ODD_WORDS = ["-j", "--", "-5", "- fix a", "--help", "--nope", "--json=no", "--root=a\nb", "--toString"];

test.each([SEND, WATCH, RUN_INIT, ...AGENT_ACTIONS, ...PERSON_ACTIONS])(
  "a plain call of $name means what it means to commander",
  (usage) => {
    const flags = flagsOf(usage).map(({ name }) => `--${name}`);
    const word = fc.oneof(...[WORDS, WORDS, flags, ODD_WORDS].map((words) => fc.constantFrom(...words)));
    let plainCalls = 0;
    const property = fc.property(fc.array(word, { maxLength: 5 }), (argv) => {
      const plain = parsePlain(usage, argv);
      if (!plain) return;
      plainCalls++;
      expect(plain).toEqual(parseAny(usage, argv));
    });

    fc.assert(property, propertyRuns(400));
    expect(plainCalls).toBeGreaterThan(20);
  },
);
