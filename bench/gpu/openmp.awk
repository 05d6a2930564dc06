# Puts OpenMP offload directives in place of a kernel's own.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Usage: awk -v kernel=NAME -f openmp.awk openmp.txt SOURCE

BEGIN {
  spelling["all"] = "target teams distribute parallel for simd"
  spelling["teams"] = "target teams distribute"
  spelling["threads"] = "parallel for simd"
  spelling["serial"] = "target"
  spelling["atomic"] = "atomic"
}

function variable_for(member) {
  sub(/->/, "_", member)
  return member
}

NR == FNR {
  if ($1 == kernel && $3 == "hoist")
    for (i = 4; i <= NF; i++)
      members[$i] = variable_for($i)
  else if ($1 == kernel) {
    place = $2
    directive[place] = "#pragma omp " spelling[$3]
    $1 = $2 = $3 = ""
    directive[place] = directive[place] $0
  }
  next
}

/^#pragma omp/ { next }
/_KERNEL/ { in_kernel = 1 }
/^benchmark/ { in_kernel = 0 }

in_kernel {
  text = $0
  gsub(/ /, "", text)
  loop = text ~ /^for\(/ ? ++loops : ""
  for (place in directive)
    if (place == loop "" || index(text, place) == 1 && place !~ /^[0-9]/)
      print directive[place]
  for (member in members)
    gsub(member, members[member])
}

{ print }

in_kernel && /^\{/ {
  for (member in members)
    print "  __auto_type " members[member] " = " member ";"
}
