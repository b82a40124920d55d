import * as v from "valibot";
import { type Field, optional, type Value } from "../fields/field";
import { milliseconds } from "../fields/values";

// The flags that `work` and `watch --exec` share.

export function commandValue(): Value<string> & Pick<Field, "ifBlank"> {
  const schema = (): v.GenericSchema<string> =>
    v.pipe(
      v.string(),
      v.check((text) => text.trim() !== "", "The command is blank."),
    );
  // With `--exec "$REVIEWER"` and that variable unset, the mail would be used up unreviewed.
  return {
    form: "text",
    noun: "command",
    placeholder: "command",
    schema,
    ifBlank: "Give a command, such as: --exec ./review.sh",
  };
}

export const TIME_LIMIT = {
  ...optional(milliseconds("time limit"), "end the command after this long, such as 30m; 0 for never (default: 1h)"),
  typedAs: "time-limit",
};
