import type { Main } from "../launch/dispatch";
import { mainOf } from "../main";
import { WATCH } from "../watch/once";

export const main: Main = async (argv) =>
  argv.includes("--follow") ? (await import("../watch/follow")).follow(argv) : mainOf(WATCH)(argv);
