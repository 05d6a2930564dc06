# What the plugin finds that the calls in a graph read and write.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

davit_cc -O0 -g -fchecking -c "$INPUTS/footprints.c"
davit_cc -O2 -fchecking -fPIC -c "$INPUTS/elsewhere.c"
davit_cc footprints.o elsewhere.o -o app
check "each call's are as tight as they can be" ./app

davit_cc -shared elsewhere.o -o libelsewhere.so
davit_cc footprints.o ./libelsewhere.so -o app
check "... also for a kernel in a shared library" ./app

davit_cc -O2 -flto -Wall -Werror "$INPUTS/footprints.c" "$INPUTS/elsewhere.c" -o app
check "... and with -O2 -flto" ./app

plain_cc -O2 -fPIC -shared "$INPUTS/elsewhere.c" -o libplain.so
davit_cc -DFROM_ELSEWHERE=0 -fplugin-arg-davit-remarks "$INPUTS/footprints.c" \
  -Wl,--no-as-needed ./libplain.so ./libelsewhere.so -o app 2>remarks
check "a kernel that another definition hides may do anything" ./app
check "a remark names a function that may" grep -q "what 'talks' reads and writes is unknown" remarks
