import { setFlagsFromString } from "node:v8";
import { optional } from "../../fields/field";
import { wholeNumber, yesOrNo } from "../../fields/values";
import { openBrowser } from "../../web/open-browser";
import { BoardServer, DEFAULT_PORT } from "../../web/server";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { printWarnings } from "../output/report";

export const main = mainOf({
  name: "serve",
  summary: ACTIONS.serve,
  fields: {
    port: optional(wholeNumber("port", 0), `the port on 127.0.0.1; 0 picks a free one (default: ${DEFAULT_PORT})`),
    open: optional(yesOrNo(), "open the page in your browser"),
  },
  examples: ["serve --open", "serve --port 0 --json"],
  async run({ port = DEFAULT_PORT, open }, call) {
    // With memory to spare, V8 lets garbage grow to several times what is in use. This process stays all day.
    setFlagsFromString("--heap-growing-percent=20");
    const server = new BoardServer(call.board);
    const url = await server.listen(port);
    const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
    return {
      result: { url },
      text: (style) =>
        `The board is at ${url}\n${style.paint("dim", "Whoever has this URL can act as human. Ctrl-C stops the server.")}`,
      async afterOutput() {
        if (open) openBrowser(server.oneTimeUrl(), (fact) => printWarnings([{ fact }]));
        await stopped;
        server.close();
      },
    };
  },
});
