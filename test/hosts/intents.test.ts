import { expect, test } from "vitest";
import { intentsOf } from "../../src/hosts/hook/intents";

const summary = (command) =>
  intentsOf({ cwd: "/w", files: [], command }).map(({ kind, file, what }) => (file ? `${kind} ${file}` : what));

test.each([
  ["echo a > f; echo b >>'g h' 2>&1 &> i", ["edit /w/f", "edit /w/g h", "edit /w/i"]],
  ["cd sub && sed -i -e s/a/b/ -e s/c/d/ f | tee -a ../g", ["edit /w/sub/f", "edit /w/g"]],
  ["cp a b; rm -rf c; git rm d", ["edit /w/b", "remove /w/c", "remove /w/d"]],
  ["cat > f <<'EOF'\ngit push\nEOF\ngit push", ["edit /w/f", "git push"]],
  [
    "apply_patch <<EOF\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n*** End Patch\nEOF",
    ["edit /w/a", "edit /w/b"],
  ],
  ["FOO=1 timeout 60 /usr/bin/git -C sub -c a=b \\\n push -u origin HEAD", ["git push"]],
  ['bash -lc "gh pr create --fill" || (glab mr merge)', ["gh pr create", "glab mr merge"]],
  ["if true; then git merge --no-ff -m 'Merge it' topic; fi", ["git merge"]],
  ["npx board --root . --json run approve 1; echo {} | board hook claude", ["board run approve", "board hook"]],
  ["board send a Yes --from=human; WARLOCK_AGENT=human board send a Yes", ["Acting as human", "Acting as human"]],
  ["(cd /tmp && ls); echo a > f; (cd a; (cd b); touch g)", ["edit /w/f", "edit /w/a/g"]],
  ['url="$(gh pr create --title "A b")"; echo "$(date) -> done"', ["gh pr create"]],
  ["cp /x/a /x/b .; cp -t /tmp c; touch -d yesterday d", ["edit /w/a", "edit /w/b", "edit /tmp/c", "edit /w/d"]],
  ["sed -Ei s/a/b/ a b; sed -i '' s/a/b/ $PWD/c; rm -r d/*", ["edit /w/a", "edit /w/b", "edit /w/c", "remove /w/d"]],
  ["env -C /tmp touch a > b; npx -p warlock-board board hook", ["edit /w/b", "edit /tmp/a", "board hook"]],
  ["git pull --no-ff . topic; git fetch ../a topic:main", ["git pull", "git fetch"]],
  ["git subtree -P a push origin b; hub pull-request", ["git subtree", "hub pull-request"]],
  ["glab mr accept 1; gh repo create a --source . --push", ["glab mr accept", "gh repo create"]],
  ["gh api -X PUT repos/a/b/pulls/1/merge; gh api repos/a/b/pulls -f head=c", ["gh api", "gh api"]],
  ["export WARLOCK_AGENT=human; npx warlock-board@latest run approve", ["Acting as human", "board run approve"]],
  ["npm exec board run retry; board watch human", ["board run retry", "Reading the mail of human"]],
])("%j is seen to do %j", (command, expected) => {
  expect(summary(command)).toEqual(expected);
});

test.each([
  "sudo -u x git push",
  "sudo -Eu x -- /usr/bin/env -u A B=1 git push",
  "sudo -uroot --group wheel git push",
  "timeout -s KILL -k 5 1.5m nice -n 5 stdbuf -o L git push",
  "echo origin | xargs -I {} git push {}",
  "bash -o pipefail -c 'git push'",
  "bash --rcfile f -euo pipefail +O extglob -c -- 'git push'",
  "sh -co errexit 'git push'",
  "su x -c 'git push'",
  "pwsh -NoProfile -Command 'git push'",
  "cd a && bash -e <<'EOF'\ngit push\nEOF",
  "git --namespace a push",
])("%j is seen to push", (command) => {
  expect(summary(command)).toEqual(["git push"]);
});

test.each([
  'git commit -m "Fix it\n\nCo-Authored-By: A <a@example.com>"',
  `git commit -m "$(cat <<'EOF'\nSay "git push" > later\n\nCo-Authored-By: A <a@example.com>\nEOF\n)"`,
  "grep -rn WARLOCK_AGENT=human docs; git push -nu origin HEAD; git push -h",
  "git commit -m push # then git push > f",
  "git stash push; git merge-base main HEAD; git merge --abort; git log --merges",
  "gh pr view 1; echo 'board run approve'; board run next; board run approve --help",
  "cat .warlock/board/board.json < f >&2; sed -n p f; echo a > $TMPDIR/f",
  "if [[ $a > b ]]; then echo $((3 > 2)); fi; (( a > 1 ))",
  "git push --dry-run; gh pr create --help; pnpm install left-pad; claude --version",
  "git pull; git pull --rebase origin topic; git fetch origin main:main; git fetch . topic; git push -n",
  "gh api repos/a/b/pulls; gh api -X GET repos/a/b/pulls -f state=all; gh api repos/a/b/pulls/1/comments -f body=c",
  "sudo -u git echo push; timeout 5 echo git push; command -v claude; xargs -I {} cp a {}",
  "bash -o pipefail -c 'echo git push'; bash notes.sh 'git push'; grep -c 'git push' f",
  "cat > $TMPDIR/a.sh <<EOF\ngit push\nEOF",
])("%j is seen to do none of it", (command) => {
  expect(summary(command)).toEqual([]);
});

test("a command of megabytes is still read to its end", () => {
  for (const filler of ["a ", "'a' ", "<<A\n", "[[ ", "("])
    expect(summary(`echo ${filler.repeat(200_000)}; git push`)).toEqual(["git push"]);
});
