# What the scenarios of selective builds share.
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

cp "$INPUTS"/*.[ch] .
davit_cc -c caller.c
export SELECT=-fplugin-arg-davit-select TRACE=-fplugin-arg-davit-trace

# build_with SELECTION-TEXT FLAG...: makes `app' of the whole library.
build_with() {
  printf '%b\n' "$1" >selected.yaml
  davit_cc -Wall -Wextra -Werror -fchecking "${@:2}" $SELECT=selected.yaml \
    library.c far.c caller.o -o app
}

# gives 'LINE|LINE...' COMMAND...: COMMAND prints exactly those lines.
gives() {
  diff <(tr '|' '\n' <<<"$1") <("${@:2}")
}

# lacks REGEXP FILE: no symbol, string or record in FILE matches.
lacks() {
  [ -s "$2" ] && ! grep -Eao -- "$1" "$2"
}
