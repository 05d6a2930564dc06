# The `davit' command.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
export DAVIT_FORCE=1

for command in report inspect compile cache doctor; do
  check "$command --help" prints "^Usage: davit $command" davit help $command
  check "$command --version" prints '^davit [0-9]' davit $command --version
  check "$command --wrong" refuses "unknown option '--wrong'" davit $command --wrong
done
check "an unknown command" refuses "unknown command 'fly'" davit fly
check "a wrong use exits with 2" eval 'davit report; [ $? -eq 2 ]'
check "a failure exits with 1" eval 'davit report nowhere; [ $? -eq 1 ]'
check "a missing value" refuses "'--cpu' needs a value" davit inspect --cpu

# completes WORD TYPED...: bash offers WORD for the last of TYPED.
completes() {
  # shellcheck source=packaging/bash/davit
  . "$SOURCE/packaging/bash/davit"
  COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
  _davit davit "${@: -1}" "${@: -2:1}"
  printf '%s\n' "${COMPREPLY[@]}" | grep -x -- "$1"
}
oldest=$(uname -m | tr _ -)
check "bash completes commands" completes inspect davit ins
check "... and actions" completes from-list davit select f
check "... and options" completes --output davit compile app --o
check "... and levels" completes "$oldest" davit compile --cpu ''

check "inspect lists regions" prints '^region step at .*step.c:[0-9]+' davit inspect app
check "... and their inputs" prints 'i32 +n: count' davit inspect step.o
check "... with ranges" prints '; \[0, [0-9]+\] step 4' davit inspect --ir app
check "... and plans" prints '[0-9] lanes' davit inspect --plan app
check "... and schedules" prints 'for.* lanes, line [0-9]' davit inspect --schedule app
check "... and passes" prints parallel davit inspect --passes app
check "... and code, whose symbol spells types and constants" \
  prints '<davit_step_[0-9]+.*__i32_24.*>:' davit inspect --assembly app \
  --signature "$(davit inspect app | awk '/ n: / { print $1 }')=24"
check "... of one kernel" eval '! davit inspect --kernel "x*" app | grep ^region'
check "inspect names a missing file" refuses nowhere davit inspect nowhere
check "... and an unknown level" refuses "level 'z80'" davit inspect --cpu z80 app

./app 24 && cp report.json small.json
check "cache shows" prints '^entries: +1$' davit cache
check "cache lists" prints 'step-.*=24' davit cache list
touch cache/notes
check "cache clears" prints '^Removed 1 entry' davit cache clear
check "... only entries" eval '! has_entry && [ -e cache/notes ]'

check "compile fills a cache" prints '^\[1/[0-9]+\] step at' \
  davit compile --output shipped --cpu "$oldest" --report small.json app
(cd tmp && davit compile -o ../again --cpu "$oldest" --report ../small.json ../app) >/dev/null
check "... with the same bytes each time" diff -r shipped again
shipped=(DAVIT_CACHE_PATH=/nowhere:shipped DAVIT_JIT=/nowhere)
check "a program uses it with no compiler" \
  runs 'cpu threads vectors compiles==0' "${shipped[@]}" ./app
check "... and a recorded variant too" runs 'cpu variants~=24' "${shipped[@]}" ./app 24
upgrade
check "it stays valid after an upgrade" \
  runs 'cpu compiles==0' DAVIT_CACHE_PATH=shipped DAVIT_JIT=upgraded ./app
check "hot loops still get their own variant, beside it" \
  runs 'calls.cpu>0 compiles==1' -u DAVIT_FORCE DAVIT_CACHE_PATH=shipped \
  CLOCK_TICK=1000000 ./app 131072 200
eventually is_idle
check "compile needs regions" \
  refuses 'has no regions' davit compile --output shipped "$BUILD/davit"

./app 131072 2
check "report sums several runs" \
  prints 'ran on .* \(3 calls\)' davit report report.json small.json
check "... with the source" prints '\| +for \(int i' davit report --source report.json
sed 's|"file": "[^"]*"|"file": "step.c"|' report.json >elsewhere.json
check "... from another directory" \
  prints '\| +for \(int i' davit report --source --directory "$INPUTS" elsewhere.json
check "... or word that it is missing" prints 'step.c is not here' davit report --source elsewhere.json
DAVIT_DEVICE=off ./app
check "... and the remedy" prints 'would help: unset DAVIT_DEVICE' davit report report.json
echo '{"regions": [' >broken.json
check "report names a broken file" refuses 'broken.json:[0-9]' davit report broken.json

# Names from the source are only ever text.
# shellcheck disable=SC2016
name=$'<b>"\\\t\xff é $(touch owned).c'
cp "$INPUTS/step.c" "$name"
davit_cc -O2 -I"$INPUTS" "$name" "$INPUTS/app.c" -o odd
check "an odd file name reaches the report" runs cpu ./odd
# shellcheck disable=SC2016
check "... as valid JSON" \
  jq -e '.regions[0].file == "<b>\"\\\t\ufffd é $(touch owned).c"' report.json
davit report --html page.html report.json
check "... and the page as text" grep -q '&#60;b&#62;&#34;.*é' page.html
check "... and a GPU, in valid PTX" runs cuda DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM" ./odd
check "... and no command line" test ! -e owned

check "doctor passes" prints '^ok +run: 3 threads' doctor
check "doctor finds no compiler" \
  refuses 'PROBLEM +compiler' env DAVIT_JIT=/nowhere davit doctor
check "... or the wrong GCC" refuses 'false cannot build' davit doctor --cc false
strip again/*.so 2>/dev/null
check "... or a stripped cache" refuses 'is damaged' env DAVIT_CACHE_PATH=again davit doctor
chmod o+w cache
check "... or an unsafe cache" refuses 'written by another user' davit doctor
check "nothing is left behind" is_empty tmp
