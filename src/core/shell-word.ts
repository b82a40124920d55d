/** One word of a shell command that we print. */
export function shellWord(text: string): string {
  return /^[\w.,/:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
