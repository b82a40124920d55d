export const AGENT_NAME = /^[a-z0-9][a-z0-9-]*$/;

/** CRLF counts as LF; a lone CR stays. Matching each whole run of CRs keeps the time linear. */
export function withUnixLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r+\n?/g, (run) => (run.endsWith("\n") ? "\n" : run)) : text;
}

/** Everything that some reader takes for a line break becomes a space, so that a subject cannot start a head field. */
export function oneLine(text: string): string {
  return text.replace(/[\n\v\f\r\x85\u2028\u2029]+/g, " ").trim();
}
