# davit-jit fails in every way, and the original loops run.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
export DAVIT_FORCE=1 MISCHIEF_RUNS=$PWD/runs
for tool in as ld; do mkdir $tool && ln -s "$INPUTS/mischief" $tool/$tool; done
mkfifo fifo

check "an empty PATH" cold runs cpu PATH= ./app
for variable in PATH="$PWD/as:$PWD/ld:$PATH" COMPILER_PATH="$PWD/as" \
  GCC_EXEC_PREFIX="$PWD/as/" LDEMULATION=none GNUTARGET=none; do
  check "a bad ${variable%%=*}" cold runs cpu MISCHIEF=fail "$variable" ./app
done
check "no davit-jit" cold runs 'original reason==no-compiler compiles==0' \
  DAVIT_JIT=/nowhere ./app
printf '\177ELF' >broken && chmod +x broken
check "a davit-jit that does not start" \
  cold runs 'original reason==no-compiler' DAVIT_JIT=broken ./app
check "one that writes nothing" \
  cold runs 'original reason==load-failed' DAVIT_JIT=/bin/true ./app

# spoil STAGE MISCHIEF CONDITIONS [NAME=VALUE]: the compile is tried at most once
# for three calls, and leaves no file or process.
spoil() {
  local way=(DAVIT_TOOLS="$PWD/$1")
  [ "$1" != passes ] || way=(DAVIT_DUMP=fifo DAVIT_JIT="$INPUTS/mischief")
  : >runs
  cold runs "original compiles==1 $3" "${way[@]}" MISCHIEF="$2" "${@:4}" ./app 1000 3 &&
    is_tidy && eventually is_idle && [ "$(wc -l <runs)" -le 1 ]
}
survives() { spoil "$@" && [ -s runs ]; }

# outlasts STAGE MISCHIEF: it survives each limit on time, up to one that leaves
# the compile enough to reach the stage.
outlasts() {
  local seconds
  for ((seconds = 1; ; seconds *= 2)); do
    spoil "$@" reason==compiler-limit DAVIT_COMPILE_SECONDS=$seconds || return
    [ ! -s runs ] || return 0
  done
}

for stage in passes as ld; do
  check "$stage: the compile is killed" survives $stage kill-compile reason==compiler-failed
  check "$stage: it crashes" survives $stage crash 'reason==compiler-failed plan~Segm'
  check "$stage: it uses up its time" survives $stage exhaust reason==compiler-limit
  check "$stage: it hangs" outlasts $stage hang
  check "$stage: davit-jit is killed" survives $stage kill-supervisor reason==compiler-failed
done
check "... and no lock or failure outlasts it" runs 'cpu compiles==1' ./app 1000
printf "#!/bin/sh\nkill -KILL \$PPID\n" >rebel && chmod +x rebel
check "davit-watch is killed" \
  cold runs 'original reason==compiler-failed' DAVIT_JIT=rebel ./app
check "davit-jit is stopped" outlasts as stop-supervisor

: >runs
hanging=(DAVIT_TOOLS="$PWD/as" MISCHIEF=hang)
check "it hangs after the program has gone" cold runs 'reason==compiling compiles==1' \
  -u DAVIT_FORCE "$EXIT_EARLY" "${hanging[@]}" DAVIT_COMPILE_SECONDS=1000 \
  CLOCK_TICK=20000000 ./app 1000 2
eventually eval '[ -s runs ] || is_idle'
read -r _ supervisor <runs
is_limited() { grep -Eqs "^Max $1 " "/proc/$(pgrep -nP "$supervisor")/limits"; }
check "... with that much CPU time" eventually is_limited 'cpu time +1000'
if [ "${INSTRUMENTED:-}" = address ]; then
  unsupported "the limit on memory" "ASan reserves terabytes of addresses"
else
  check "... and 2 GiB" eventually is_limited 'address space +2147483648'
fi
check "... in the background" prints ' --priority background ' ps -wwo args= "$supervisor"
kill -ALRM "$supervisor"
check "... and when its time is up all its processes go" eventually is_idle
objcopy -O binary --only-section=davit_regions app description
check "... with nobody to time it" prints '^137$' env "${hanging[@]}" \
  sh -c 'davit-jit --cache cache --seconds 1 <description; echo $?'

check "a compile waits for longer than its limit" cold runs 'reason==compiling compiles==1' \
  -u DAVIT_FORCE "$EXIT_EARLY" DAVIT_TOOLS="$PWD/as" MISCHIEF=dawdle DAVIT_COMPILE_SECONDS=1 \
  ./app 1000 10000
eventually is_idle
check "... which counts only CPU time" grep -q ELF "$DAVIT_CACHE"/*.so

# While it waits for the FIFO, the compile looks like one that gets no turns.
if chrt -p $$ | grep -q SCHED_OTHER; then
  mkdir spare
  davit-jit --cache spare --priority background --dump fifo <description &
  supervisor=$!
  has_policy() { chrt -p "$(pgrep -nP "$supervisor")" 2>&1 | grep -q "$1"; }
  check "a background compile takes only spare time" eventually has_policy SCHED_IDLE
  check "... and starts anew if there is none" eventually has_policy SCHED_OTHER
  cat fifo >/dev/null
  wait "$supervisor"
  check "... and then ends as usual" grep -q ELF spare/*.so
else
  unsupported "the priority of a compile" "the tests have an unusual one"
fi

next_run() { runs "original $1" -u DAVIT_FORCE ./app 1000 200; }
check "the compiler crashes" survives as crash reason==compiler-failed
check "... which the next run remembers" next_run 'reason==compiler-failed compiles==0'
touch -d '2 days ago' "$DAVIT_CACHE"/*.so
check "... for a day" next_run reason==cold
for tool in as ld; do
  check "$tool fails" survives $tool fail 'reason==compiler-failed plan~no.such.instruction'
  check "... which the next run does not remember" next_run reason==cold
done
check "a compile uses up a low limit" \
  survives as exhaust reason==compiler-limit DAVIT_COMPILE_SECONDS=29
check "... which the next run does not remember" next_run reason==cold

for tool in as ld; do
  rm -rf "$DAVIT_CACHE"
  check_mounted "no $tool" 'original reason==no-binutils' \
    "mount --bind /dev/null '$(realpath "$(command -v $tool)")'; ./app"
done
# Should the build lie in /tmp, a mount of its own keeps it writable.
check_mounted "nowhere to write" 'original reason==no-cache' "
  mount --rbind '$BUILD' '$BUILD' && mount --rbind '$PWD' '$PWD'
  mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp
  for place in '$DAVIT_CACHE' '$TMPDIR' /dev/shm /var/tmp; do
    mount -t tmpfs -o ro none \"\$place\"
  done
  ./app"

# patched OFFSET: a copy of the program with 255 at OFFSET in its region.
patched() {
  objcopy -O binary --only-section=davit_regions app region
  printf '\377' | dd of=region bs=1 seek="$1" conv=notrunc status=none
  objcopy --update-section davit_regions=region app patched
}
patched $(($(od -An -tu4 -j52 -N4 description)))
check "IR of an unknown version" cold runs 'original reason==unknown-ir' ./patched
patched 4
check "a description of an unknown version" cold runs 'original reason==unknown-ir remedy~rebuild' ./patched

check "a bad description is refused" \
  refuses "not a region" davit-jit --cache cache </dev/null
check "a bad signature is refused" \
  refuses "bad signature s99=1" davit-jit --cache cache --signature s99=1 <description
check "a bad level is refused" refuses "level z80" davit-jit --cache cache --cpu z80
check "a bad option is refused" refuses "bad option --fast" davit-jit --fast
check "DAVIT_DUMP gets the passes' IR" runs cpu DAVIT_DUMP=dump ./app
check "... in its file" grep -q parallel dump
