export const LIMITS = {
  lineCharacters: 1_000,
  agentNameCharacters: 64,
  noteBytes: 64 * 1024,
  bodyBytes: 16 * 1024 * 1024,
  recipients: 100,
} as const;

export function sizeInWords(bytes: number): string {
  return bytes >= 1024 * 1024 ? `${bytes / 1024 / 1024} MiB` : `${bytes / 1024} KiB`;
}
