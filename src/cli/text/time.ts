/** Such as "45s", "18m", "3h 41m" or "2d 4h". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit)) as [
    number,
    number,
    number,
  ];
  if (days > 0) return `${days}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m` : `${seconds}s`;
}

export function age(at: string): string {
  const elapsed = Date.now() - Date.parse(at);
  return Number.isNaN(elapsed) ? "?" : duration(elapsed);
}

/** Such as "2026-10-17 09:12 UTC". */
export function moment(at: string): string {
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*Z$/.test(at) ? `${at.slice(0, 10)} ${at.slice(11, 16)} UTC` : "unknown time";
}
