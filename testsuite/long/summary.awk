# Sums up a long suite: what was taken, where it ran, and why not.
# SPDX-License-Identifier: GPL-3.0-or-later

/^PASS/ { passed++ }
/^FAIL/ { failed++ }
/^SKIP/ { sub(/^SKIP: [^:]*: /, ""); skipped[$0]++ }
/^davit: loop/ { loops++ }
/^davit: loop taken/ { taken++ }
/^davit: loop not taken/ {
  gsub(/[][]/, "", $NF)
  refused[$NF]++
  calling += $NF ~ /call|recursion|interposable|other-options/
}
/^PLAN ./ { plans[substr($0, 6)]++ }
/^REGION/ {
  regions++; compiled += $2 > 0; threaded += $3 > 1; vectorised += $4 > 1
  resumed += $6 > 0
  if ($5 != "null")
    held_back[$5]++
}
/^CUDA/ {
  offered++; offloaded += $2 > 0
  if ($2 == 0)
    kept_on_cpu[$3]++
}

function share(part, whole) {
  return sprintf("%d (%.1f%%)", part, whole ? 100 * part / whole : 0)
}

# Prints the largest COUNTS, and empties them.
function print_commonest(title, counts,    rank, key, top, text) {
  for (rank = 0; rank < 8; rank++) {
    top = ""
    for (key in counts)
      if (top == "" || counts[key] > counts[top])
        top = key
    if (top == "")
      break
    text = text (rank ? ", " : "") top " " counts[top]
    delete counts[top]
  }
  if (text)
    print "  " title ": " text
}

END {
  printf "%s: of %d loops, %s were taken; of the %d that no call stopped, %s\n",
    suite, loops, share(taken, loops), loops - calling, share(taken, loops - calling)
  print_commonest("not taken", refused)
  printf "  of %d regions that ran, %s were compiled, %s used threads, %s vectors\n",
    regions, share(compiled, regions), share(threaded, regions),
    share(vectorised, regions)
  if (resumed)
    print "  " share(resumed, regions) " moved to a continuation"
  if (offered)
    print "  " share(offloaded, offered) " ran on the GPU"
  print_commonest("not on the GPU", kept_on_cpu)
  print_commonest("plans", plans)
  print_commonest("original or one thread", held_back)
  print_commonest("skipped", skipped)
  if (regions >= 5 && !(offered ? offloaded : compiled) || loops >= 20 && !taken) {
    print "FAIL: nothing was compiled, so nothing was tested"
    failed++
  }
  printf "%d passed, %d failed\n", passed, failed
  exit failed > 0 || passed == 0
}
