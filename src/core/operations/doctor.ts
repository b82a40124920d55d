import { optional } from "../../fields/field";
import { yesOrNo } from "../../fields/values";
import { bestEffort } from "../../store/disk/disk";
import { inspectFiles } from "../../store/doctor/inspect-files";
import { inspectJournal } from "../../store/doctor/inspect-journal";
import { inspectPlace } from "../../store/doctor/inspect-place";
import { inspectWork } from "../../store/doctor/inspect-work";
import { type Finding, findingsOf, type Problem } from "../../store/doctor/problems";
import { slotExists } from "../../store/journal/journal";
import { Snapshot } from "../../store/journal/snapshot";
import { inspectHooks } from "../../store/local/hook-errors";
import { type Board, boardAt, openBoard, readBoardFile, shownPath } from "../../store/locate/board";
import { BOARD_FILE } from "../../store/locate/layout";
import { locateBoard, type Whereabouts } from "../../store/locate/locate";
import { operation } from "../operation";

/** One repair can uncover another: a cursor cannot be mended until the journal's hole is. */
const REPAIR_ROUNDS = 3;

export interface DoctorReport {
  /** What is wrong now. None means healthy. */
  problems: Problem[];
  fixed: Problem[];
}

export const examine = operation(
  { fix: optional(yesOrNo(), "make the repairs that lose nothing") },
  (whereabouts: Whereabouts, { fix }): DoctorReport => {
    const location = locateBoard(whereabouts);
    // Not opened when it is there, since a damaged `board.json` is a finding like any other.
    const board = location.found ? boardAt(location) : openBoard(whereabouts);
    let findings = inspect(board);
    const fixed: Finding[] = [];
    for (let round = 0; fix && round < REPAIR_ROUNDS && findings.some(({ repair }) => repair); round++) {
      // A repair that fails leaves its finding, which the next inspection reports.
      for (const { file, repair } of findings) findingsOf(file, () => bestEffort(() => repair?.()) ?? []);
      const left = inspect(board);
      fixed.push(...findings.filter((finding) => finding.repair && !left.some(({ file }) => file === finding.file)));
      findings = left;
    }
    return { problems: findings.map(problemOf), fixed: fixed.map(problemOf) };
  },
);

function inspect(board: Board): Finding[] {
  const remedy = 'Write {"schemaVersion": 1} into it, or restore it from a copy.';
  const unreadable = findingsOf(shownPath(board, BOARD_FILE), () => readBoardFile(board) && [], remedy);
  // Its format is unknown, so nothing else can be judged, and nothing may be repaired.
  if (unreadable.length > 0) return unreadable;

  const snapshot = new Snapshot(board);
  const findings = [inspectJournal, inspectPlace, inspectFiles, inspectWorkAtRest, inspectHooks].flatMap((step) =>
    findingsOf(board.shownDirectory, () => step(snapshot)),
  );
  // Two steps can meet the same obstacle.
  return [...new Map(findings.map((finding) => [`${finding.file} ${finding.problem}`, finding])).values()];
}

/** A run and its item change together, so a finding counts only if no transaction came between reading the two. */
function inspectWorkAtRest({ board }: Snapshot): Finding[] {
  const snapshot = new Snapshot(board);
  const findings = inspectWork(snapshot);
  if (findings.length === 0 || !slotExists(board, snapshot.slot + 1)) return findings;
  const again = inspectWork(new Snapshot(board));
  return findings.filter(({ file, problem }) =>
    again.some((other) => other.file === file && other.problem === problem),
  );
}

function problemOf({ file, problem, remedy }: Finding): Problem {
  return { file, problem, remedy };
}
