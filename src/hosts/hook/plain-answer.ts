/** "Yes", "no, keep it" or "yes please", and not "no idea". */
const YES_OR_NO = /^(yes|yeah|yep|no|nope)( please| thanks)?($|[,.!;:\n]| [-–—] )/i;
/** As in "No, what is in it" or "Yes, but show me first". */
const ASKS_BACK = /[?？؟]|\b(what|why|how|which|me|but|wait)\b/i;

/** Whether the message can only be meant as the answer to the question. */
export function isPlainAnswer(message: string, question: string): boolean {
  return !ASKS_BACK.test(message) && (YES_OR_NO.test(message) || picksOption(message, question));
}

/** The whole message stands on one side of an "or" in the question, as "SQLite" does in "Postgres or SQLite?". */
function picksOption(message: string, question: string): boolean {
  const [choice, offer] = [wordsOf(message), ` ${wordsOf(question)} `];
  return offer.includes(` ${choice} or `) || offer.includes(` or ${choice} `);
}

function wordsOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}
