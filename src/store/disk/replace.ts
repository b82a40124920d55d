import writeFileAtomic from "write-file-atomic";

/** One more file operation that tests can intercept. It is not in disk.ts, so that only `init` loads this library. */
export const unracedFiles = {
  /** Whole or not at all. Its temporary name comes from the pid, which sandboxes share: not for files raced on. */
  replace(path: string, content: string | Buffer): void {
    writeFileAtomic.sync(path, content);
  },
};
