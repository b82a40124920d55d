import fs from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { whenReady } from "./sleep";

// Shared between reads: allocating a buffer for each of 10,000 files costs more than reading them.
const scratch = Buffer.allocUnsafeSlow(64 * 1024);
const decoders: Record<string, InstanceType<typeof TextDecoder>> = {};

/**
 * Reads to the end, or stops once past `limit`. The bytes are valid until the next read.
 * On a local disk, unlike a pipe, a short read is the end, and asking again costs a third of the time.
 */
export function readUpTo(file: number, limit: number, isOnDisk = false): Buffer {
  let buffer = scratch;
  let length = 0;
  while (length <= limit) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 4, limit + 1));
    const count = whenReady(() => fs.readSync(file, buffer, length, buffer.length - length, null));
    length += count;
    if (count === 0 || (isOnDisk && length < buffer.length)) break;
  }
  return buffer.subarray(0, length);
}

export function encodingOf(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  return getBOMEncoding(bytes) ?? "utf-8";
}

/** The text of UTF-8, or of UTF-16 with a byte-order mark; `undefined` for other bytes. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(bytes);
  decoders[encoding] ??= new TextDecoder(encoding, { fatal: true });
  try {
    return decoders[encoding].decode(bytes);
  } catch {
    return undefined;
  }
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
