# A sample of the back end's cases; check-backend runs them all.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

last=$(($(backend-cases) + 600))
for sample in x86-64-v4:37 x86-64-v3:43 x86-64-v2:149 x86-64:211 aarch64:47 portable:223; do
  level=${sample%:*}
  if backend-cases "$level" 1 0 >/dev/null 2>&1; then
    check "$level agrees with the interpreter" \
      prints '^[1-9][0-9]+ cases checked, 0 failed' \
      backend-cases "$level" 0 $last "${sample#*:}"
  else
    echo "UNSUPPORTED: this CPU cannot run $level"
  fi
done
