import { counted } from "../../core/counted";
import { successEnvelope } from "../../core/envelope";
import { raiseCursor } from "../../core/operations/cursor";
import type { Mail } from "../../core/operations/watch";
import { WarlockError } from "../../errors";
import { runShellCommand } from "../../process/shell-command";
import { readBoard } from "../../store/journal/snapshot";
import { openBatch, positionOf } from "../../store/mail/batch";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";

/** Runs the `--exec` command on a batch of mail, and throws unless it exits 0. The caller moves the cursor. */
export async function execOnMail(call: Call, command: string, mail: Mail): Promise<Outcome> {
  const result = { timedOut: false, ...mail };
  const highest = mail.messages.at(-1)?.number ?? 0;
  const [standIn, variables] = openBatch(call.board, mail.agent, highest);
  const env = {
    ...process.env,
    ...variables,
    ...(call.whereabouts.root && { WARLOCK_BOARD_ROOT: call.board.project }),
  };
  const failure = await runShellCommand({
    run: command,
    cwd: process.cwd(),
    env,
    timeoutSec: 3600,
    input: `${JSON.stringify(successEnvelope(result))}\n`,
  });
  const read = positionOf(standIn);
  standIn.remove();
  const batch = `${counted(mail.messages.length, "message")} to ${mail.agent}`;
  if (failure) throw new WarlockError(null, `The command ${failure}, so its batch (${batch}) is still unread.`);
  // Later mail that the command read itself is handled too. If this fails, that mail only comes again.
  if (read > highest) readBoard(call.board).tolerating(() => raiseCursor(call.board, mail.agent, read));
  return { result, text: () => `The command handled ${batch}.` };
}
