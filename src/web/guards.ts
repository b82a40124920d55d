import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { badArgument, WarlockError } from "../errors";
import { sizeInWords } from "../fields/limits";
import { decodeText } from "../store/disk/text";

export const LOOPBACK = "127.0.0.1";
const LARGEST_REQUEST = 1024 * 1024;

/** Sent with every answer. The page may load its own three files and call its own server, and nothing else. */
export const SAFETY_HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** A bad request that has an HTTP status of its own. */
export class Refusal extends WarlockError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(null, message);
    this.status = status;
  }
}

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

/**
 * Host stops a site whose name was pointed at this machine; Origin stops any other site's scripts and forms.
 * Any port will do, since `ssh -L 9000:127.0.0.1:8899` shows the server under another number.
 */
export function checkAddressing({ headers }: IncomingMessage): void {
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(headers.host ?? ""))
    throw new Refusal(403, `This server answers only as ${LOOPBACK} or localhost.`);
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) {
    throw new Refusal(403, "This server answers only its own page.");
  }
}

/** In a header, never a cookie: a browser sends cookies to every port of a host. */
export function checkSecret({ headers }: IncomingMessage, secret: string | undefined): void {
  const [given, wanted] = [Buffer.from(headers.authorization ?? ""), Buffer.from(`Bearer ${secret}`)];
  if (secret !== undefined && given.length === wanted.length && timingSafeEqual(given, wanted)) return;
  throw new Refusal(401, "The key is missing or out of date. Open the URL that `board serve` printed.");
}

export async function readJsonBody(request: IncomingMessage): Promise<object> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > LARGEST_REQUEST) {
      throw new Refusal(
        413,
        `The request is over the limit of ${sizeInWords(LARGEST_REQUEST)}. Send longer text from the command line, with --body @file.`,
      );
    }
    chunks.push(chunk);
  }
  try {
    const body: unknown = JSON.parse(decodeText(Buffer.concat(chunks)) ?? "");
    if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  } catch {}
  throw badArgument("The request must hold one JSON object.");
}
