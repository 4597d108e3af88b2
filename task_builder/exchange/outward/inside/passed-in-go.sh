# Reads the events of `go test -json`, and prints the package and name of each test that passed.
event='^\{.*"Action":"pass","Package":"([^"]*)","Test":"(([^"\]|\\.)*)"'
while IFS= read -r line; do
  if [[ $line =~ $event ]]; then
    LC_ALL=C.UTF-8 printf '%s %b\0' "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]//\\\"/\"}"
  fi
done
