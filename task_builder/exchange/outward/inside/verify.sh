#!/bin/bash
# Lays the tests over the project in the current folder, and runs them. It prints PASSED or FAILED
# for each required test, and exits with 0 if all passed. What the runner printed goes to stderr.
here=$(dirname "${BASH_SOURCE[0]}")
tar --extract --no-same-owner --touch --file "$here/tests.tar" || exit
report=$(mktemp)
bash "$here/run.sh" > "$report"

declare -A passed
while IFS= read -r -d '' test; do
  passed[$test]=1
done < <(bash "$here/read.sh" "$here" < "$report")

# A log cannot tell apart ids that differ only in spacing, so such tests share a label.
declare -A verdicts
status=0
while IFS= read -r -d '' test && IFS= read -r -d '' label; do
  if [[ ${passed[$test]} ]]; then
    verdicts[$label]=${verdicts[$label]:-PASSED}
  else
    verdicts[$label]=FAILED status=1
  fi
done < "$here/required"
for label in "${!verdicts[@]}"; do
  printf '%s %s\n' "${verdicts[$label]}" "$label"
done
(( ${#verdicts[@]} )) && exit "$status"
