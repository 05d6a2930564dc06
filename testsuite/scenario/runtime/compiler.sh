# davit-jit fails in every way, and the original loops run.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
export DAVIT_FORCE=1 MISCHIEF_RUNS=$PWD/runs
for tool in as ld; do mkdir $tool && ln -s "$INPUTS/mischief" $tool/$tool; done
mkfifo fifo

check "an empty PATH" cold runs cpu PATH= ./app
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
  local way=(PATH="$PWD/$1:$PATH")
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
hanging=(PATH="$PWD/as:$PATH" MISCHIEF=hang)
check "it hangs after the program has gone" cold runs 'reason==compiling compiles==1' \
  -u DAVIT_FORCE "$EXIT_EARLY" "${hanging[@]}" DAVIT_COMPILE_SECONDS=1000 ./app 1000 10000
eventually eval '[ -s runs ] || is_idle'
read -r compile supervisor <runs
check "... with 30 s of CPU time" prints '^Max cpu time +30 ' cat "/proc/$compile/limits"
if [ "${INSTRUMENTED:-}" = address ]; then
  unsupported "the limit on memory" "ASan reserves terabytes of addresses"
else
  check "... and 2 GiB" prints '^Max address space +2147483648 ' cat "/proc/$compile/limits"
fi
check "... and twice the limit in all" prints ' --seconds 2000$' ps -wwo args= "$supervisor"
kill -ALRM "$supervisor"
check "... at whose end all its processes go" eventually is_idle
objcopy -O binary --only-section=davit_regions app description
check "... with nobody to time it" prints '^137$' env "${hanging[@]}" \
  sh -c 'davit-jit --cache cache --seconds 1 <description; echo $?'

check "the assembler fails" \
  survives as fail 'reason==compiler-failed plan~no.such.instruction'
check "... which the next run remembers" \
  runs 'original reason==compiler-failed compiles==0' -u DAVIT_FORCE ./app 1000 200
touch -d '2 days ago' "$DAVIT_CACHE"/*.so
check "... for a day" runs 'original reason==cold' -u DAVIT_FORCE ./app 1000 200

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
