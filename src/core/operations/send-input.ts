import * as z from "zod/mini";
import { BOARD_VERDICTS, type BoardVerdict } from "../../store/mail/message-format";
import type { Timed } from "../clock";
import { agentName, body, itemId, line, numberList, oneOf, revision } from "../input/fields";
import { LIMITS } from "../input/limits";

export interface SendInput extends Timed {
  /** One name, or several: a list, or joined by commas. */
  to: string | string[];
  from: string;
  subject: string;
  body?: string | null | undefined;
  item?: number | null | undefined;
  verdict?: BoardVerdict | null | undefined;
  /** Expects a reply from each recipient. */
  ask?: boolean | undefined;
  /** The numbers, in the sender's own inbox, that this answers. */
  re?: number[] | undefined;
  /** The numbers, in the recipient's inbox, of the sender's asks that need no reply any more. */
  withdraw?: number[] | undefined;
  /** A git revision, resolved in the current folder. */
  commit?: string | undefined;
  /** Overrides the item's roles, and sends to a name that looks mistyped. */
  force?: boolean | undefined;
}

const recipients = z.pipe(
  z.transform((to: unknown) => (typeof to === "string" ? to.split(",").map((name) => name.trim()) : to)),
  z.array(agentName("recipient"), "Invalid recipient: name an agent.").check(
    z.overwrite((names) => [...new Set(names)]),
    z.refine((names) => names.length > 0, "Invalid recipient: name an agent."),
    z.refine(
      (names) => names.length <= LIMITS.recipients,
      `That is over the limit of ${LIMITS.recipients} recipients.`,
    ),
  ),
);

export const sendSchema = z.object({
  to: recipients,
  from: agentName("sender"),
  subject: line("subject"),
  body: z.nullish(body()),
  item: z.nullish(itemId()),
  verdict: z.nullish(oneOf("verdict", BOARD_VERDICTS)),
  ask: z.optional(z.boolean()),
  re: z.optional(numberList("message number")),
  withdraw: z.optional(numberList("message number")),
  commit: z.optional(revision()),
  force: z.optional(z.boolean()),
});
