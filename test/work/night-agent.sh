# Plays a coding agent for night.test.ts. It learns what to do from its prompt and from the board, as a real one would.
# Any turn may be killed, so each starts by throwing away what is not committed.
set -e
prompt=$(cat)
id=$WARLOCK_ITEM

echo "$id" >> "$NIGHT/turns-$WARLOCK_AGENT"
turn=$(wc -l < "$NIGHT/turns-$WARLOCK_AGENT")
if [ "$turn" -ge "${OUTAGE_FROM:-9999}" ] && [ "$turn" -lt "$((OUTAGE_FROM + 5))" ]; then
  echo "429: rate limit"
  exit 1
fi

review() {
  verdict=approved findings=Good
  if [ "$id" = 7 ] && ! grep -q rounded lib/tax.sh; then verdict=changes-requested findings="Say that it is rounded"; fi
  command=$(echo "$prompt" | sed -n 's/^Give your verdict with `\(.*\)`.*/\1/p')
  eval "$(echo "$command" | sed "s/<approved|changes-requested>/$verdict/; s/<findings>/$findings/")"
}

# Both items of a pair must begin before either lands, or they would never meet.
meet() {
  touch "$NIGHT/began-$id"
  until [ -e "$NIGHT/began-$1" ]; do sleep 0.05; done
}

stock() {
  if git rev-parse -q --verify MERGE_HEAD; then git checkout -q MERGE_HEAD -- stock.txt; fi
  grep -q "$1" stock.txt || echo "$(cat stock.txt) $1" > stock.txt
}

define() {
  echo "$1() { $2; }" > "lib/$1.sh"
  echo "[ \"\$($1)\" = $3 ]" > "test/$1.sh"
}

implement() {
  [ "$id" != 5 ] || exit 0
  step=$(board run next "$id")
  git reset -q --hard
  case $step in *"git merge"*) git merge --no-edit main || true ;; esac

  case $id in
    1) meet 2; stock apples ;;
    2) meet 1; stock pears ;;
    3) meet 4; for file in lib/* test/*; do text=$(sed s/price/cost/g "$file"); echo "$text" > "$file"; done ;;
    4) meet 3; define label "echo \$$(printf '(%s)' "$(sed 's/(.*//' lib/base.sh)")" 10 ;;
    6) define net "echo 100" 100 ;;
    7) define tax 'echo $(($(net) / 5))' 20; case $step in *"is rounded"*) echo "# rounded" >> lib/tax.sh ;; esac ;;
    8) define gross 'echo $(($(net) + $(tax)))' 120 ;;
  esac
  git add lib test stock.txt
  git commit -q --allow-empty -m "Work on item $id"
  board submit "$id" "Did item $id"
  case $prompt in *"board run wait"*) board run wait "$id" ;; esac
}

case $prompt in *"board watch"*) board watch --timeout 0 || true ;; esac
case $prompt in
  *"Review item"*) review ;;
  *"is at a gate"*) board run wait "$id" ;;
  *"is yours, and"*) implement ;;
esac
