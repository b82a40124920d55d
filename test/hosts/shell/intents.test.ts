import { expect, test } from "vitest";
import { shellIntents } from "../../../src/hosts/shell/intents";

const summary = (command, dialect = "posix") =>
  Array.from(shellIntents(command, dialect, "/w"), ({ kind, file, what }) => (file ? `${kind} ${file}` : what));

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
  ["cd a | cat; touch f", ["edit /w/f"]],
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
  'echo "$(git push)"',
  'echo "Done: `git push`"',
  'echo "a $(echo "$(git push)") b"',
  "cat <<EOF\n$(git push)\nEOF",
  "cat <<A <<B\na\nA\nit's b\nB\ngit push",
  "cat <<EOF\na\nEOF\ngit push\ncat <<EOF\nb\nEOF",
  "diff a <(git push)",
  "for i in 1 2; do case $i in 1) git push;; esac; done",
  "sh <<< 'git push'",
  "! time git $'push'",
  "git push; echo 'unclosed",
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
  "cat <<A <<B\na\nA\ngit push\nB",
  "cat <<'EOF'\n$(git push)\nEOF\necho '$(git push)'",
  "bash notes.sh <<EOF\ngit push\nEOF",
  "cat > $TMPDIR/a.sh <<EOF\ngit push\nEOF",
])("%j is seen to do none of it", (command) => {
  expect(summary(command)).toEqual([]);
});

test.each([
  ["Remove-Item -Recurse -Force .warlock\\board", ["remove /w/.warlock/board"]],
  ["ri -LiteralPath 'a b', c -ErrorAction Stop; DEL d", ["remove /w/a b", "remove /w/c", "remove /w/d"]],
  [
    "Set-Content a text; 'x' | Out-File -Encoding utf8 -FilePath b; echo c 2>&1 >> d",
    ["edit /w/a", "edit /w/b", "edit /w/d"],
  ],
  ["Copy-Item -Destination b -Path a; Move-Item c d", ["edit /w/b", "edit /w/d", "remove /w/c", "remove /w/d"]],
  ["Set-Location sub; New-Item -ItemType File a; Rename-Item b c", ["edit /w/sub/a", "remove /w/sub/b"]],
  ["if ($true) { & 'C:\\Git\\git.exe' push }; $url = gh pr create", ["git push", "gh pr create"]],
  ["iex 'git push'; echo \"a $(gh pr create)\"; git `\n push", ["git push", "gh pr create", "git push"]],
  ["cmd /c rmdir /s /q a; $env:WARLOCK_AGENT = 'human'", ["remove /w/a", "Acting as human"]],
  ["git commit -m @'\nIt's git push > a\n'@ # git push\necho 'it''s; git push' > $null", []],
  ["Get-Content .warlock\\board\\board.json; Remove-Item a -WhatIf; <# git push #>", []],
])("in PowerShell, %j is seen to do %j", (command, expected) => {
  expect(summary(command, "powershell")).toEqual(expected);
});

test("a very long command is still read to its end", () => {
  for (const filler of ["a ", "'a' ", "<<A\nA\n", "[[ ", "$(a) "])
    for (const dialect of ["posix", "powershell"])
      expect(summary(`echo ${filler.repeat(50_000)}a; git push`, dialect)).toEqual(["git push"]);
});
