import type { LocalFile } from "./local-files";

const TOUCH = `
const { file, everyMs } = require("node:worker_threads").workerData;
setInterval(() => require("node:fs").utimes(file, new Date(), new Date(), () => {}), everyMs);`;

/** Renews a file's time until told to stop. From a thread, so that a slow git call does not look like death. */
export function keepFresh({ path: file }: LocalFile, everyMs: number): () => void {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const thread = new Worker(TOUCH, { eval: true, workerData: { file, everyMs } });
  return () => void thread.terminate();
}
