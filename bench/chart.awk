# Draws the tables that bench/run prints as an SVG chart, a row for each kernel.
# SPDX-License-Identifier: GPL-3.0-or-later

BEGIN {
  FS = " *[|] *"
  left = 110; width = 640; top = 56; pitch = 15; least = 0.5; most = 256
  series = split("auto openmp davit", key, " ")
  split("best automatic optimiser,OpenMP by hand,Davit", title, ",")
  split("#8a8a8a #e08a00 #1558c0", colour, " ")
}

# The scale is logarithmic.
function x(ratio) {
  ratio = ratio < least ? least : ratio > most ? most : ratio
  return left + width * log(ratio / least) / log(most / least)
}

function text(at, y, anchor, style, words) {
  return sprintf("<text x='%d' y='%d' text-anchor='%s'%s>%s</text>\n", at, y + 4,
                 anchor, style, words)
}

function dot(at, y, k) {
  return sprintf("<circle cx='%.1f' cy='%d' r='4' fill='%s'/>\n", at, y, colour[k])
}

$3 == "O2 ms" {
  split("", column)
  for (i = 2; i < NF; i++)
    column[$i] = i
  rows += rows ? 2 : 0
  body = body text(8, top + pitch * rows, "start", " font-weight='bold'", $2)
  next
}

/^\| / && $column["davit"] + 0 > 0 {
  y = top + pitch * ++rows
  ratio["davit"] = $column["davit"]
  ratio["auto"] = $column["davit"] / $column["/auto"]
  ratio["openmp"] = "openmp" in column ? $column["openmp"] + 0 : 0
  body = body text(left - 8, y, "end", $3 == "" ? " font-weight='bold'" : "", $2)
  body = body sprintf("<path d='M%d %dH%.1f' stroke='#ddd'/>\n", left, y, x(ratio["davit"]))
  for (k = 1; k <= series; k++)
    if (ratio[key[k]] > 0)
      body = body dot(x(ratio[key[k]]), y, k)
}

END {
  height = top + pitch * (rows + 1)
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'", left + width + 24, height
  print " font-family='sans-serif' font-size='11'>"
  print "<rect width='100%' height='100%' fill='white'/>"
  printf "%s", text(8, 14, "start", " font-weight='bold'", "Speed over gcc -O2")
  for (k = 1; k <= series; k++)
    printf "%s%s", dot(170 * k, 14, k), text(170 * k + 10, 14, "start", "", title[k])
  for (tick = least; tick <= most; tick *= 2) {
    printf "<path d='M%.1f %dV%d' stroke='%s'/>\n", x(tick), top - 8, height, tick == 1 ? "#999" : "#eee"
    printf "%s", text(x(tick), top - 18, "middle", "", tick "×")
  }
  print body "</svg>"
}
