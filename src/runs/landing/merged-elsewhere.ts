import { someOf } from "../../core/counted";
import { isAncestor } from "../../git/branches";
import { git, gitList, shortCommit } from "../../git/git";
import { mergeTree } from "../../git/merges";
import { commitThatBrought } from "../../git/work";
import type { Run } from "../../store/runs/run-format";
import type { TaskBranch } from "../task-branch";

/** Why a commit of the base that someone else made is not just the proven work, merged. It completes "The commit …". */
export function objectionToMerge(branch: TaskBranch, run: Run, commit: string): string | undefined {
  const { repository, base, commit: proven } = run;
  const work = { fork: run.fork ?? proven, tip: proven };
  const remedy = `merge ${base} into the branch, so that the gates judge the result.`;
  if (!branch.holds(commit, work))
    return `does not hold the work proven at ${shortCommit(proven)}. If the merge had to alter that work, ${remedy}`;
  if (!branch.differs(proven, commit)) return undefined;

  // Other commits may have followed the one that brought the work in. Those are not the task's to answer for.
  const merge = commitThatBrought(repository, work, commit, branch.paths);
  if (!merge || isAncestor(repository, merge, proven)) return undefined;

  // Redo the merge on the base as it was before. After a rebase, that is as far back as the work has commits.
  const depth = git(repository, ["rev-list", "--count", `${work.fork}..${proven}`]).trim();
  let added: string[] | undefined;
  for (const before of gitList(repository, ["rev-list", "--first-parent", `--max-count=${depth}`, `${merge}^`])) {
    const { tree } = mergeTree(repository, before, proven);
    if (!branch.differs(tree, merge) || !branch.differs(tree, commit)) return undefined;
    added ??= branch.files(tree, merge);
  }
  return `adds to ${base} what was not reviewed, in ${someOf(added ?? [])}. Revert that, or ${remedy}`;
}
