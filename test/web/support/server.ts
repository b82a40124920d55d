import { once } from "node:events";
import http from "node:http";
import { onTestFinished, vi } from "vitest";
import type { Project } from "../../support/project";

interface Sent {
  method?: string;
  /** A header that is `undefined` is left out. */
  headers?: Record<string, string | undefined>;
  body?: string | Buffer;
}

/** As long as a busy machine may need. */
export const PATIENCE_MS = 45_000;

export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: PATIENCE_MS, interval: 20 });
}

/** Starts the built `board serve`, which is ended with the test. */
export async function serve(project: Project, { port = 0, args = [], env = {} } = {}) {
  const { child, output, done } = project.start(["serve", "--json", "--port", String(port), ...args], { env });
  const { url } = await eventually(() => JSON.parse(output.stdout));
  const { origin, port: chosen, hash } = new URL(url);
  const key = hash.replace("#key=", "");

  /** With node:http, since `fetch` would tidy the path and set Host itself. */
  async function request(path: string, { method = "GET", headers, body }: Sent = {}) {
    const all = Object.entries({ authorization: `Bearer ${key}`, ...headers }).filter(([, value]) => value);
    const options = { host: "127.0.0.1", port: chosen, path, method, headers: Object.fromEntries(all) };
    const [response] = await once(http.request(options).end(body), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    const envelope = response.headers["content-type"].includes("json") ? JSON.parse(text) : {};
    return { ...envelope, http: response.statusCode, headers: response.headers, text };
  }

  return {
    ...{ url, origin, key, child, output, done, request },
    port: Number(chosen),
    view: (address: string) => request(`/api/${address}`),
    act: (name: string, input: object) => request(`/api/${name}`, { method: "POST", body: JSON.stringify(input) }),
  };
}

/** Another site on this machine, which records what is asked of it. */
export async function otherSite() {
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    response.setHeader("Content-Type", "text/html").end("<p>Another site</p>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { port, origin: `http://127.0.0.1:${port}`, requests };
}
