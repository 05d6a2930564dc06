# Marking by name loses no loop of the benchmarks and the execution tests that
# the optimiser gains on, and leaves no trace in code that cannot gain.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

kernels_of() {
  awk '/KERNEL/ { open = 1 } open && /^[a-z_0-9]+ \(/ { printf "%s,", $1; open = 0 }
       END { print "none" }' "$1"
}

# by_name FILE FLAGS...: compiles it, with its attributes made unknown.
by_name() {
  davit_cc -O1 -w -I"$SOURCE/bench" -I"$SOURCE/testsuite/lib" -Ddavit_kernel=unknown \
    -fplugin-arg-davit-kernels="$(kernels_of "$1")" -c "$@" -o named.o
}

# The lines of that object that the plans give threads or lanes.
gains() {
  { davit inspect --plan named.o || true; } |
    { grep -Eo 'line [0-9]+: [^;]*(threads|lanes|skip)' || true; } | cut -d: -f1 | sort -u
}

# lost FILE FLAGS...: the lines that gain only if all loops are taken.
lost() {
  by_name "$@" -fplugin-arg-davit-remarks 2>remarks
  grep -q 'not worth taking' remarks || return 0
  gains >kept
  by_name "$@" -fplugin-arg-davit-all-loops
  gains | comm -23 - kept | while read -r _ line; do
    echo "${1#"$SOURCE"/}:$(sed -n "${line}s/^ */ /p" "$1")"
  done
}

for file in "$SOURCE"/bench/{basic,ceiling,everyday,fresh,index,small,textbook}/*.c \
  "$SOURCE"/testsuite/exec/{express,found,gpu,hazards,index,nest,prove}/*.c; do
  lost "$file"
  if grep -qi relaxed "$file"; then lost "$file" -fplugin-arg-davit-relaxed; fi
done | sort -u >losses

# A match of bytes is left on purpose.  That it is found shows the search works.
echo 'testsuite/exec/nest/skip-scan.c: while (i < n && a[i] == b[i])' >expected
check "no gain is lost" diff expected losses

cat >serial.c <<'SOURCE'
struct node { struct node *next; int key; };
static int length (const char *text) { int n = 0; while (text[n] > ' ') n++; return n; }
int find (struct node *at, const char *word)
{
  for (; at; at = at->next)
    if (at->key == length (word))
      return 1;
  return 0;
}
SOURCE
code_of() { "$@" -O2 -c serial.c && objcopy -O binary --only-section=.text serial.o code && cksum <code; }
check "code that cannot gain is plain GCC's" \
  test "$(code_of plain_cc)" = "$(code_of davit_cc -fplugin-arg-davit-kernels='*')"
check "... unless all loops are asked for" \
  test "$(code_of plain_cc)" != "$(code_of davit_cc -fplugin-arg-davit-{kernels='*',all-loops})"
