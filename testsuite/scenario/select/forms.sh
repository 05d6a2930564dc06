# The forms of selection files that are read, and the errors for the rest.
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

# means TEXT REFERENCE: the file with TEXT, as for printf, is read as REFERENCE.
means() {
  printf '%b' "$1" >given.yaml
  davit select merge given.yaml | diff "$2" -
}

# rejects PLACE CAUSE TEXT: there is one error, which has both.
rejects() {
  printf '%b' "$3" >bad.yaml
  refuses "^davit: bad.yaml:$1: .*$2" davit select merge bad.yaml &&
    [ "$(wc -l <.printed)" = 1 ]
}

# written EVERY-DTYPE NAME:ALL-OVERLOADS:ROOT...
written() {
  printf '%s\n' 'build_features: []' 'custom_classes: []' \
    'et_kernel_metadata: {}' "include_all_non_op_selectives: $1" \
    'include_all_operators: false' 'kernel_metadata: {}' 'operators:'
  for entry in "${@:2}"; do
    IFS=: read -r name overloads root <<<"$entry"
    printf '%s\n' "  nn::$name:" "    include_all_overloads: $overloads" \
      "    is_root_operator: $root" '    is_used_for_training: true'
  done
}

written true a:true:true b.x:true:true >list
check "a list" means '- nn::b.x\n- nn::a\n' list
check "a JSON list" means '["nn::a", "nn::b.x", "nn::a"]' list
check "lines" means 'nn::a\nnn::b.x' list
check "lines with gaps and comments" means '# c\nnn::a # d\n\n# e\n  nn::b.x \n\n' list
check "lines from Windows" means '\xef\xbb\xbfnn::a\r\n\r\nnn::b.x\r\n' list
check "from-list" diff list <(printf 'nn::b.x\nnn::a\n' | davit select from-list -)
check "from-list takes no other form" refuses 'not a list' davit select from-list list

written true a:false:true b.x:false:false >traced
check "a traced model" means 'model: {name: m, version: 1}
include_all_kernel_dtypes: true
root_operators: [nn::a]
traced_operators: [nn::a, nn::b.x]' traced
check "a traced model with counts" means 'include_all_kernel_dtypes: true
traced_operators: {nn::b.x: 12, nn::a: 1}
root_operators: {nn::a: 1}' traced

written false a:true:false b.x:true:true >plain
check "what is written" means "$(cat plain)" plain
check "empty values" means 'kernel_metadata: []
custom_classes:
debug_info:
operators:
  nn::a: {is_root_operator: false}
  nn::b.x:' plain
check "Yes, No and True" means 'operators:
  nn::a: {is_root_operator: No, include_all_overloads: Yes} # a comment
  nn::b.x: {is_root_operator: True}' plain
check "anchors and merge keys" means 'operators:
  nn::a: &inner {is_root_operator: &no false}
  nn::b.x: {is_root_operator: true, <<: [*inner]}
include_all_operators: *no' plain
check "JSON with tabs" means '{\n\t"operators": {\n\t\t"nn::b.x":{},
\t\t"nn::a":{"is_root_operator":false}\n\t}\n}' plain
check "a byte-order mark and CRLF" means "\xef\xbb\xbf$(sed 's/$/\r/' plain)\n" plain

printf '%s\n' "build_features: ['yes', '12', 'a: b', '#c', '*d', 'null', é]" \
  "debug_info: [7, '{\"a\": 1}']" >odd.yaml
davit select merge odd.yaml -o odd.yaml
check "odd names are quoted" grep -Fxq -- '- "yes"' odd.yaml
check "and are read back" diff odd.yaml <(davit select merge odd.yaml)
check "a lost root is warned of" prints "warning: 'nn::a.x' is a root by list" \
  davit select merge list <(echo 'operators: {nn::a.x: {is_root_operator: no}}')

check "an empty file" rejects 1:1 'is empty' ''
check "only comments" rejects 1:1 'is empty' '# nothing\n'
check "an empty list" rejects 1:1 'is empty' '[]'
check "a missing file" refuses 'gone.yaml: .*No such file' davit select merge gone.yaml
check "a folder" refuses 'Is a directory' davit select merge .
check "an unknown key" rejects 2:1 "'operator'; did you mean 'operators'" '\noperator: {}'
check "an unknown field" rejects 3:5 "unknown key 'root'" 'operators:\n  a:\n    root: yes'
check "a lost indent" rejects 2:1 "under 'operators'" 'operators:\nnn::add:\n'
check "a quoted boolean" rejects 1:24 'true or false' 'include_all_operators: "true"'
check "a list for a map" rejects 1:12 'expected a map' 'operators: [a]'
check "a name for a list" rejects 1:24 'expected a list' 'kernel_metadata: {add: Float}'
check "a number for a name" rejects 1:18 'expected a name' 'custom_classes: [1]'
check "a padded name" rejects 1:18 'a space at an end' 'custom_classes: [" a"]'
check "a name that differs" rejects 1:23 differs 'operators: {a: {name: b}}'
check "a bad kernel key" rejects 1:26 'not a kernel key' 'et_kernel_metadata: {a: [Float]}'
check "a repeated key" rejects 2:1 'already given at line 1' 'operators:\noperators:'
check "a second document" rejects 2:1 'second document' 'operators:\n---\noperators:'
check "bad syntax" rejects 2:1 'did not find expected' 'operators: {a: {}\n'
check "a tab" rejects 2:1 'indented with spaces' 'operators:\n\ta:'
check "bad UTF-8" rejects 2:4 UTF-8 'operators:\n  a\xff:'
check "two names on a line" rejects 1:1 'one name on each line' 'nn::a nn::b\n'
check "a missing space" rejects 1:1 'key: value' 'include_all_operators:true'
nbsp='\xc2\xa0'
check "no-break spaces that indent" rejects 2:1 'no-break' "operators:\n$nbsp${nbsp}a:\n"
check "... that indent further" rejects 3:3 'no-break' "operators:\n  a:\n  $nbsp${nbsp}b:\n"
check "one after a colon" rejects 1:23 'no-break' "include_all_operators:${nbsp}true\noperators:\n"
check "one after a dash" rejects 2:2 'no-break' "build_features:\n-${nbsp}a\n-${nbsp}b\n"
check "one after a name" rejects 2:6 'no-break' "nn::a\nnn::é$nbsp\n"
check "a zero-width space" rejects 1:19 'zero-width' 'custom_classes: [a\xe2\x80\x8b]'
check "one in a comment is text" means "# a:${nbsp}b\nnn::a\nnn::b.x" list
check "... and gets no blame" rejects 2:1 'unknown key' "# a:${nbsp}b\noperator: {}"
check "one in a remark is kept" prints "m$(printf '%b' $nbsp)1|m\\\\_1" \
  davit select merge <(printf '%b' "debug_info: [m${nbsp}1]")
fence=$'\x60\x60\x60'
check "a fence" rejects 1:1 'Markdown fence' "\xef\xbb\xbf${fence}yaml\noperators:\n$fence\n"
check "a closing fence" rejects 2:1 'Markdown fence' "nn::a\n$fence\n"
check "a fence of tildes" rejects 1:1 'Markdown fence' '~~~\nnn::a\n~~~\n'
check "an alias of itself" rejects 1:17 'no anchor' 'debug_info: &a [*a]'

check "the limit of depth" rejects 1:33 '32 levels' "$(printf '[%.0s' {1..9999})"
laughs='model:\n  a0: &a0 [x, x]\n'
for i in {1..40}; do laughs+="  a$i: &a$i [*a$((i - 1)), *a$((i - 1))]\n"; done
check "the limit of expansion" rejects '[0-9:]+' 'aliases.*128 MiB' "$laughs"
check "the limit of size" refuses '32 MiB' davit select merge /dev/zero
