// Loaded into a loop with --require: its rests after a failure pass twenty times as fast. Its commands keep real time.
delete process.env.NODE_OPTIONS;
const SPEED = 20;
const now = performance.now.bind(performance);
const { setTimeout } = globalThis;
performance.now = () => now() * SPEED;
process.uptime = () => performance.now() / 1000;
// Only delays up to the longest rest, so that a command keeps its hour.
globalThis.setTimeout = (callback, ms, ...values) => setTimeout(callback, ms <= 600_000 ? ms / SPEED : ms, ...values);
