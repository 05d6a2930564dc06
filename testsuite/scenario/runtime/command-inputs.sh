# The run reports and binaries that the `davit' command reads, and refuses.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

# As release 0.1.0 wrote it.
cat >old.json <<'END'
{"version": 1, "regions": [
  {"kernel": "step", "file": "step.c", "line": 7,
   "calls": {"original": 1, "cpu": 5000000000, "cuda": 0},
   "threads": 3, "index_bits": null, "lanes": 8, "compiles": 1, "cache_hits": 0,
   "seconds": 0.250000,
   "reason": null, "reason_line": null,
   "cause": null,
   "remedy": null,
   "cuda_reason": "no-gpu",
   "cuda_error": null,
   "plan": "line 7: threads, 8 lanes",
   "hash": "00112233445566778899aabbccddeeff", "variants": ["s2%16"]}]}
END
check "a report is read whole" \
  prints '3 threads, 8 lanes \(5000000000 calls\) and on the original loops \(1 call\)' \
  davit report old.json
cp .printed expected

edited() {
  sed "$1" old.json >edited.json
  davit report edited.json
}
same_after() { edited "$1" | diff expected -; }

check "a byte-order mark and CRLF" same_after $'1s/^/\xef\xbb\xbf/; s/$/\r/'
check "tabs and blank lines" same_after 's/^ */\t/; s/": /":\t/g; G'
check "other spellings of numbers" same_after 's/0.250000/25E-2/; s/"lanes": 8/&.0/'
check "a key of a later release" same_after 's/"line"/"later": [{"a": null}], &/'
check "a pipe" diff expected <(jq -c . old.json | davit report /dev/stdin)
check "a surrogate pair" prints $'\xf0\x9f\x9a\x80/step.c' edited 's|step.c|\\ud83d\\ude80\\/&|'

check "null is no time" refuses "region 1: 'seconds' is not a time" edited 's/0.250000/null/'
check "nor is a string" refuses "'seconds' is not a time" edited 's/0.250000/"1"/'
check "nor is none" refuses "'seconds' is not a time" edited '/"seconds"/d'
for value in null -1 1.5 1e30 '"3"'; do
  check "$value is no count" refuses "'threads' is not a count" edited "s/\"threads\": 3/\"threads\": $value/"
done
check "a number is no text" refuses "'cause' is not a string" edited 's/"cause": null/"cause": 1/'
check "a region is an object" refuses "list of objects" edited '1s/$/7,/'
check "a repeated key" refuses '^davit: edited.json:5:.*duplicate' edited 's/"seconds"/"line": 1, &/'
check "YAML is not JSON" refuses 'edited.json:1:.*not JSON' edited '1s/"//g'
check "two reports in a file" refuses 'edited.json:13:.*not JSON' edited '12a {}'
check "an empty file" refuses 'edited.json:.*not JSON' edited d
check "another version" refuses 'unknown version' edited '1s/1/9/'
check "a folder" refuses 'Is a directory' davit report .

mkdir folder
long='an object with a long name.o'
davit_cc -O2 -c "$INPUTS/step.c" -o "folder/$long"
echo 'int odd = 1, zeros[999999];' | plain_cc -xc -c - -o folder/b.o
printf odd >folder/note
(cd folder && ar rc whole.a note b.o "$long" && ar rcT thin.a b.o "$long" && ar rc empty.a)
check "an object" prints step davit inspect "folder/$long"
check "an archive, with a member that is no object" prints "whole.a\($long\)" davit inspect folder/whole.a
check "a thin archive" prints "folder/$long" davit inspect folder/thin.a
check "an empty archive" davit inspect folder/empty.a

# More than the 16 bits of the file's header can count.
{
  davit_cc -O2 -S "$INPUTS/step.c" -o -
  seq -f '.section .data.%g' 66000
} | plain_cc -xassembler -c - -o many.o
check "66,000 sections" prints step davit inspect many.o

refuses_every_cut() {
  local size length
  size=$(stat -c %s "$1")
  for length in 9 40 64 100 200 $((size / 2)) $((size - 70)) $((size - 2)); do
    head -c "$length" "$1" >short
    refuses '^davit: short.*cut short' davit inspect short || return
  done
}
check "an object that is cut short" refuses_every_cut "folder/$long"
check "an archive that is" refuses_every_cut folder/whole.a

# patched OFFSET BYTES
patched() {
  cp "folder/$long" patched.o
  printf '%b' "$2" | dd of=patched.o bs=1 seek="$1" conv=notrunc status=none
  davit inspect patched.o
}
headers=$(od -An -tu8 -j40 -N8 "folder/$long")
check "a section beyond the end" refuses damaged patched $((headers + 64 + 28)) '\x7f'
check "no section headers" refuses 'headers were removed' patched 40 '\0\0\0\0'
check "32 bits" refuses 'not a 64-bit' patched 4 '\1'
check "text" refuses 'old.json: not an ELF file' davit inspect old.json
rm folder/b.o
check "a thin archive's lost member" refuses 'folder/b.o: No such file' davit inspect folder/thin.a
