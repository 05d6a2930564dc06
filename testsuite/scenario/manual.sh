# The manual agrees with the product: its examples compile, its links lead
# somewhere, and it leaves out no reason, variable or option.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

pages=("$SOURCE/README.md" "$SOURCE"/doc/*.md)

# Each block of C becomes a file, named after its page and line.
awk '/^```/ { out = "" }
  out { print > out }
  /^```c$/ { out = FILENAME; sub(/.*\//, "", out); out = out "-" FNR ".c" }' "${pages[@]}"
printf '#include <%s.h>\n' assert davit math stdatomic stdbool stdint stdio stdlib string >prelude.h
for example in *.c; do
  check "$example compiles" davit_cc -O2 -Wall -Werror -Wno-unused -include prelude.h -c "$example"
done

while IFS=: read -r example outcome; do
  check "$example gives $outcome" prints "\\[$outcome\\]|plan: .*$outcome" \
    davit inspect --plan "${example%.c}.o"
done < <(grep -H '^/\* Gives "' -- *.c | sed 's/:.*"\(.*\)".*/:\1/')

anchors() {
  sed -n 's/^##* //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

# leads_to FILE LINK
leads_to() {
  [ -e "$1" ] && { [[ $2 != *'#'* ]] || grep -qx -- "${2#*#}" <<<"$(anchors "$1")"; }
}

broken_links() {
  local page link file
  for page in "${pages[@]}"; do
    for link in $(grep -o '\]([^)]*)' "$page" | tr -d ']()' | grep -v ://); do
      file=$(dirname "$page")/${link%%#*}
      [[ $link != '#'* ]] || file=$page
      leads_to "$file" "$link" || echo "${page##*/}: $link"
    done
  done
}

# absent PAGE...: the words on the input that no PAGE has as code.
absent() {
  local word count=0
  while read -r word; do
    ((++count))
    grep -Eq -- "[\` ]${word}[\` =]" "$@" || echo "$word"
  done
  [ $count -gt 0 ] || echo "there was nothing to look for"
}

absent_reasons() {
  cut -s -d'|' -f2 "$SOURCE/doc/reasons.md" >keys
  tr -d '\n' <"$SOURCE/runtime/abi/reasons.def" | grep -Eo ', +[0-9]+, +"[a-z-]+"' |
    cut -d'"' -f2 | absent keys
}

absent_variables() {
  grep -rhEo '\("DAVIT_[A-Z_]+"' "$SOURCE"/runtime/{abi,lib,compiler,support} --include='*.c' |
    cut -d'"' -f2 | sort -u | absent "${pages[@]}"
}

absent_options() {
  local command
  for command in $(davit --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    davit "$command" --help | grep -Eo -- '--[a-z-]+'
  done | absent "$SOURCE/doc/command.md"
}

check "links lead somewhere" is_silent broken_links
check "reasons.md has every reason" is_silent absent_reasons
check "every variable is described" is_silent absent_variables
check "command.md has every option" is_silent absent_options

command -v groff >/dev/null || skip "groff is not installed, for the man pages"
for page in "$BUILD"/*.[17]; do
  check "${page##*/} is plain ASCII" is_silent grep -n '[^ -~]' "$page"
  check "... and groff has no warning" is_silent groff -man -ww -Tutf8 -z "$page"
done
