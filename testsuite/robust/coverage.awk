# Sums gcov's figures for each folder of runtime/, and names the weak files.
# SPDX-License-Identifier: GPL-3.0-or-later

function show(name, covered, all) {
  printf "%5.1f%% of %6d lines  %s\n", 100 * covered / all, all, name
}

/^File / {
  file = match($0, /runtime\/[^']*/) ? substr($0, RSTART, RLENGTH) : ""
}

/^Lines executed:/ && file != "" {
  split($0, words, /[:% ]+/)
  folder = file
  sub(/\/[^\/]*$/, "/", folder)
  if (!(folder in lines)) folders[++count] = folder
  lines[folder] += words[5]
  run[folder] += words[3] * words[5] / 100
  if (words[3] < least - 10) show(file, words[3] * words[5] / 100, words[5])
  file = ""
}

END {
  for (i = 1; i <= count; i++) {
    show(folders[i], run[folders[i]], lines[folders[i]])
    all_run += run[folders[i]]
    all_lines += lines[folders[i]]
  }
  show("in all", all_run, all_lines)
  exit 100 * all_run < least * all_lines
}
