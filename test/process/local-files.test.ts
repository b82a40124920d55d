import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { disk } from "../../src/store/disk/disk";
import { LocalFile } from "../../src/store/local/local-files";
import { openBoard } from "../../src/store/locate/board";
import { projectWithBoard } from "../support/project";

test.each([
  ["win32", "new"],
  ["linux", "old"],
])("on %s, a rename that is refused once leaves the %s text and no stray file", (platform, text) => {
  const file = new LocalFile(openBoard({ cwd: projectWithBoard().path }), "heartbeat");
  file.replace("old");
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(process, "platform", "get").mockReturnValue(platform as never);
  vi.spyOn(disk, "rename").mockImplementationOnce(() => {
    throw Object.assign(new Error("in use"), { code: "EPERM", errno: -1, syscall: "rename" });
  });

  if (text === "new") file.replace("new");
  else expect(() => file.replace("new")).toThrow("in use");
  const left = fs.readdirSync(path.dirname(file.path)).filter((name) => name.startsWith("heartbeat"));
  expect([file.read(), left]).toEqual([text, ["heartbeat"]]);
});
