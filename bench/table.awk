# Turns the results of bench/run into Markdown tables, one for each group.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# A line holds: group, kernel, column, best time, first time, hash.

BEGIN {
  FS = "\t"
  peer_count = split("O3 graphite polly openmp blas ablated davit", peers, " ")
  split("O2 O3 graphite polly", automatic, " ")
}

!(($1, $2) in known) {
  known[$1, $2]
  if (!($1 in size))
    groups[++group_count] = $1
  kernels[$1, ++size[$1]] = $2
}
$3 == "where" { where[$1, $2] = $4; next }
$3 == "plan" {
  if (!planned[$0]++)
    plan_text = plan_text "- " $2 ", " $4 "\n"
  next
}
# A later round.
($1, $2, $3) in hash {
  if ($4 < best[$1, $2, $3]) best[$1, $2, $3] = $4
  if ($5 < first[$1, $2, $3]) first[$1, $2, $3] = $5
  if ($6 "" != hash[$1, $2, $3]) hash[$1, $2, $3] = "varies " NR
  next
}
{
  best[$1, $2, $3] = $4; first[$1, $2, $3] = $5; hash[$1, $2, $3] = $6 ""
  timed[$1, $3]
}

function right(kernel, column) {
  return (kernel, column) in hash && hash[kernel, column] == hash[kernel, "O2"] \
    && best[kernel, column] > 0
}

function best_automatic(kernel,    i, least) {
  least = best[kernel, "O2"]
  for (i in automatic)
    if (right(kernel, automatic[i]) && best[kernel, automatic[i]] < least)
      least = best[kernel, automatic[i]]
  return least
}

# Prints how many times faster than TIME a kernel's COLUMN is, and adds that to
# the mean called KEY.
function print_ratio(kernel, column, time, key) {
  if (!right(kernel, column)) {
    printf " %7s |", (kernel, column) in hash ? "differs" : ""
    return
  }
  logs[key] += log(time / best[kernel, column]); terms[key]++
  printf " %7.2f |", time / best[kernel, column]
}

function print_time(seconds) {
  printf " %7s |", seconds == "" ? "" : sprintf("%.1f", 1000 * seconds)
}

function print_mean(key) {
  printf " %7s |", terms[key] ? sprintf("%.2f", exp(logs[key] / terms[key])) : ""
}

function print_head(group,    i, rule) {
  printf "| %-12s |   O2 ms |", group
  for (i = 1; i <= peer_count; i++)
    if ((group, peers[i]) in timed) {
      printf "%8s |", peers[i]
      rule = rule "--------:|"
    }
  print "   /auto | /openmp | cold ms |  JIT ms | threads×lanes |"
  print "|--------------|--------:|" rule "--------:|--------:|--------:|--------:|---|"
}

function print_row(group, name,    kernel, i) {
  kernel = group SUBSEP name
  printf "| %-12s |", name
  print_time(best[kernel, "O2"])
  for (i = 1; i <= peer_count; i++)
    if ((group, peers[i]) in timed)
      print_ratio(kernel, peers[i], best[kernel, "O2"], peers[i])
  print_ratio(kernel, "davit", best_automatic(kernel), "/auto")
  if (right(kernel, "openmp"))
    print_ratio(kernel, "davit", best[kernel, "openmp"], "/openmp")
  else
    print_time("")
  print_time(first[kernel, "cold"])
  print_time(first[kernel, "davit-forced"] - first[kernel, "davit"])
  print " " (where[kernel] == "" ? "not taken" : where[kernel]) " |"
}

function print_means(group,    i) {
  printf "| %-12s |         |", "geom. mean"
  for (i = 1; i <= peer_count; i++)
    if ((group, peers[i]) in timed)
      print_mean(peers[i])
  print_mean("/auto"); print_mean("/openmp")
  print "         |         | |"
}

END {
  for (g = 1; g <= group_count; g++) {
    split("", logs); split("", terms)
    print_head(groups[g])
    for (k = 1; k <= size[groups[g]]; k++)
      print_row(groups[g], kernels[groups[g], k])
    if (size[groups[g]] > 1)
      print_means(groups[g])
    print ""
  }
  if (plans)
    printf "%s", plan_text
  for (key in hash) {
    split(key, part, SUBSEP)
    if (part[3] ~ /^(davit|ablated|cold)/ && !right(part[1] SUBSEP part[2], part[3])) {
      print "WRONG RESULT: " part[2] " (" part[3] ")"
      failed = 1
    }
  }
  exit failed
}
