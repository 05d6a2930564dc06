# DAVIT_VERIFY runs both sides, and names the first difference.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 "$INPUTS/untrue.c" -o untrue
plain_cc -O2 "$INPUTS/untrue.c" -o reference
DAVIT_VERIFY=1 DAVIT_THREADS=1 ./untrue >output 2>messages

check "the original's results stay" cmp output <(./reference)
check "a right variant passes, NaNs and live-outs too" \
  reports honest cpu vectors verified==1 differences==0
check "a relaxed one may round otherwise" \
  reports rounded cpu vectors verified==1 differences==0
check "a wrong one is caught" reports untrue vectors differences==1
check "... at its first wrong element" prints '^1$' grep -c \
  'untrue.c:[0-9]*: untrue: chain\[65\] differs: the variant gave 1 and the original loops 2$' \
  messages
check "... and nothing else is said" prints '^1$' grep -c . messages

build app
check "threads are verified too" \
  runs 'threads verified==2 differences==0' DAVIT_VERIFY=1 ./app 100000 2
