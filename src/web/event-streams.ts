import type { ServerResponse } from "node:http";

/** The page takes a longer silence for a lost connection. */
const HEARTBEAT_MS = 15_000;

/** The open server-sent event streams. An event only says "look again", so a lost one loses nothing. */
export class EventStreams {
  private readonly streams = new Set<ServerResponse>();
  private readonly heartbeat = setInterval(() => this.write(":\n\n"), HEARTBEAT_MS);

  add(response: ServerResponse): void {
    response.writeHead(200, { "Content-Type": "text/event-stream" }).write("data: connected\n\n");
    this.streams.add(response);
    response.on("close", () => this.streams.delete(response));
  }

  announceChange(): void {
    this.write("data: changed\n\n");
  }

  close(): void {
    clearInterval(this.heartbeat);
  }

  private write(text: string): void {
    // A reader that has stalled already has events waiting for it.
    for (const stream of this.streams) if (!stream.writableNeedDrain) stream.write(text);
  }
}
