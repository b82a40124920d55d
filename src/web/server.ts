import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Envelope, failureEnvelope, successEnvelope } from "../core/envelope";
import { badArgument, ErrorCode, errnoOf, messageOf, WarlockError } from "../errors";
import { type Board, openBoard } from "../store/locate/board";
import { actionAt, perform } from "./actions";
import { EventStreams } from "./event-streams";
import { checkAddressing, checkSecret, LOOPBACK, newSecret, Refusal, readJsonBody, SAFETY_HEADERS } from "./guards";
import { LiveBoard } from "./live-board";
import { loadPage } from "./page-files";
import { forPage, isWorthShowing } from "./person";
import { viewAt } from "./views/index";

export const DEFAULT_PORT = 8899;

const STATUS_BY_CODE: Record<string, number> = {
  [ErrorCode.personOnly]: 403,
  [ErrorCode.noBoard]: 404,
  [ErrorCode.unknownItem]: 404,
  [ErrorCode.damaged]: 500,
  [ErrorCode.inaccessible]: 500,
};

/** Serves the page of one board. It keeps nothing that the files do not hold. */
export class BoardServer {
  private readonly project: string;
  private readonly pageFile = loadPage();
  private readonly key = newSecret();
  private ticket: string | undefined;
  private readonly streams = new EventStreams();
  private readonly live: LiveBoard;
  private readonly http = createServer((request, response) => void this.answer(request, response));

  constructor({ project }: Board) {
    this.project = project;
    this.live = new LiveBoard(openProject(project), () => this.streams.announceChange());
  }

  /** Resolves to the page's URL. Its key is in the fragment, which a browser sends nowhere. */
  async listen(port: number): Promise<string> {
    if (port > 65_535) throw badArgument(`Invalid --port ${port}: give a number up to 65535, or 0 for a free port.`);
    try {
      await once(this.http.listen(port, LOOPBACK), "listening");
    } catch (error) {
      const cause = errnoOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${messageOf(error)})`;
      throw badArgument(`Port ${port} ${cause}. Name another, or take a free one: board serve --port 0`);
    }
    return `${this.origin}/#key=${this.key}`;
  }

  /** A URL that works once. It goes on a browser's command line, which other users of the machine can read. */
  oneTimeUrl(): string {
    this.ticket = newSecret();
    return `${this.origin}/#ticket=${this.ticket}`;
  }

  close(): void {
    this.live.close();
    this.streams.close();
    this.http.close();
    this.http.closeAllConnections();
  }

  private get origin(): string {
    return `http://${LOOPBACK}:${(this.http.address() as AddressInfo).port}`;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(SAFETY_HEADERS)) response.setHeader(name, value);
    try {
      checkAddressing(request);
      const [, address = "", query] = request.url?.match(/^([^?]*)(.*)$/) ?? [];
      const file = request.method === "GET" && !address.startsWith("/api/") && this.pageFile(address);
      if (file) return void response.writeHead(file.status, { "Content-Type": file.type }).end(file.content);

      const route = `${request.method} ${address}`;
      checkSecret(request, route === "POST /api/key" ? this.ticket : this.key);
      if (route === "GET /api/events") return this.streams.add(response);
      reply(response, 200, await this.call(route, new URLSearchParams(query), request));
    } catch (error) {
      reply(response, statusOf(error), failureEnvelope(error, [], forPage));
      // What is left of the request is dropped as it comes, so that its sender gets to read the refusal.
      request.resume();
    }
  }

  private async call(route: string, query: URLSearchParams, request: IncomingMessage): Promise<Envelope> {
    if (route === "POST /api/key") this.ticket = undefined;
    if (/^(GET|POST) \/api\/key$/.test(route)) return successEnvelope({ key: this.key });

    const [view, action] = [viewAt(route), actionAt(route)];
    if (!view && !action) throw new Refusal(404, "There is nothing at this address.");

    const body = action && (await readJsonBody(request));
    const board = openProject(this.project);
    const result = action ? perform(board, action, body) : await view?.(board, this.live, query);
    return successEnvelope(result ?? {}, board.warnings.notices.filter(isWorthShowing), forPage);
  }
}

/** From the project's own folder: the one that the server started in may be a worktree that goes, or outside git. */
function openProject(project: string): Board {
  return openBoard({ cwd: project, root: project });
}

function reply(response: ServerResponse, status: number, envelope: Envelope): void {
  response.writeHead(status, { "Content-Type": "application/json; charset=utf-8" }).end(JSON.stringify(envelope));
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (!(error instanceof WarlockError)) return 500;
  return error.code === null ? 400 : (STATUS_BY_CODE[error.code] ?? 409);
}
