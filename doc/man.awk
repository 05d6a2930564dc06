# Turns a page of the manual into a man page.  See doc/local.mk.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# A terminal is too narrow for the manual's tables, so each row becomes a
# paragraph under its first cell.

BEGIN {
  split(page, part, ".")
  split("× \\(mu – \\(en µ \\(mc → \\(-> ≤ \\(<= ≥ \\(>= … ... ± \\(+-", glyph, " ")
  printf ".TH %s %s \"\" \"Davit %s\"\n.nr HY 0\n.nh\n.ad l\n", toupper(part[1]), part[2], version
  printf ".SH NAME\n%s \\- %s\n.SH DESCRIPTION\n", literal(part[1]), summary
}

# TEXT with each OLD replaced.  The awks disagree on backslashes in gsub.
function replace(text, old, new,    done, at) {
  for (done = ""; (at = index(text, old)); text = substr(text, at + length(old)))
    done = done substr(text, 1, at - 1) new
  return done text
}

function literal(text) {
  text = replace(replace(text, "\\", "\\e"), "-", "\\-")
  return replace(replace(text, "'", "\\(aq"), "\"", "\\(dq")
}

# Sets the text between each pair of MARKs in FONT.
function emphasise(text, mark, font,    done, at) {
  for (done = ""; (at = index(text, mark)); text = substr(text, at + length(mark)))
    done = done substr(text, 1, at - 1) ((inside[mark] = !inside[mark]) ? font : "\\fR")
  return done text
}

function prose(text,    piece, count, i, done) {
  gsub(/\]\([^)]*\)/, "\001", text)
  count = split(text, piece, "`")
  for (i = 1; i <= count; i++) {
    if (i > 1)
      done = done ((in_code = !in_code) ? "\\fB" : "\\fR")
    gsub(in_code ? "\001" : "[[\001]", "", piece[i])
    done = done (in_code ? literal(piece[i]) \
                 : emphasise(emphasise(piece[i], "**", "\\fB"), "*", "\\fI"))
  }
  return done
}

function put(text,    i) {
  for (i = 1; i in glyph; i += 2)
    text = replace(text, glyph[i], glyph[i + 1])
  print (text ~ /^[.']/ ? "\\&" : "") text
}

function cells(line, cell,    count, i) {
  count = split(replace(line, "\\|", "\002"), cell, / *\| */)
  for (i = 2; i < count; i++)
    cell[i - 1] = prose(replace(cell[i], "\002", "|"))
  return count - 2
}

function row(    cell, count, i) {
  count = cells($0, cell)
  print ".TP"
  put(cell[1])
  for (i = 2; i <= count; i++)
    if (cell[i] != "")
      put((i > 2 ? "\\&\n.br\n" : "") (count > 2 ? "\\fI" heading[i] ":\\fR " : "") cell[i])
}

/^```/ { print (fenced = !fenced) ? ".PP\n.RS 2\n.EX" : ".EE\n.RE"; next }
fenced { put(literal($0)); next }
/^$/ { fresh = 1; in_table = 0; next }
/^# / || /^!\[/ || /^\|[-:| ]+$/ { next }
/^#/ {
  level = $1 == "##" ? ".SH " : ".SS "
  gsub(/^#+ |`/, "")
  print level (level == ".SH " ? toupper($0) : $0)
  fresh = 0
  next
}
/^\|/ { if (in_table++) row(); else cells($0, heading); next }
/^- / { print ".IP \\(bu 2"; sub(/^- /, ""); fresh = 0 }
{
  if (fresh)
    print ".PP"
  fresh = 0
  sub(/^ +/, "")
  put(prose($0))
}

END {
  print ".SH SEE ALSO"
  count = split(pages, other, " ")
  for (i = 1; i <= count; i++)
    if (other[i] != page && split(other[i], part, "."))
      printf ".BR %s (%s),\n", literal(part[1]), part[2]
  print "and the whole manual in\n.IR " literal(manual) " ."
}
