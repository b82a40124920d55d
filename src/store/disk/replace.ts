import writeFileAtomic from "write-file-atomic";

/** The rest of the seam in disk.ts, kept apart because only `init` should pay for loading this library. */
export const unracedFiles = {
  /** Whole or not at all. Its temporary name comes from the pid, which sandboxes share: not for files raced on. */
  replace(path: string, content: string | Buffer): void {
    writeFileAtomic.sync(path, content);
  },
};
