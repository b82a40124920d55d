import { bestEffort, disk } from "../disk/disk";
import { BOARD_DIRECTORY, STAGING } from "../locate/layout";

/**
 * False when the project surely has no live run. It reads the list that `run-files.ts` keeps, without the
 * journal or a schema, so that a hook can ask before every tool call.
 */
export function mayHaveLiveRun(project: string): boolean {
  const runs = `${project}/${BOARD_DIRECTORY}/runs`;
  return disk.stat(runs) !== undefined && bestEffort(() => disk.read(`${runs}/live`).length) !== 0;
}

/** The same, but also true while a change is not in place yet, such as that of a `run start` that was killed. */
export function mayHaveOrGetLiveRun(project: string): boolean {
  return (
    Boolean(bestEffort(() => disk.list(`${project}/${BOARD_DIRECTORY}/${STAGING}`).length)) || mayHaveLiveRun(project)
  );
}
