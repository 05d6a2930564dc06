# `davit select' and `davit inspect' on binaries.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 -c library.c far.c
davit_cc library.o far.o caller.o -o full
strip full -o stripped

cat >typos.yaml <<'END'
operators:
  nn::tpyed:
  nn::calls_far:
  nn::strict:
kernel_metadata: {typed: [float], tiped: []}
et_kernel_metadata: {nn::strict: [v1/7;0]}
custom_classes: [nn.Thin]
build_features: [fancy, quite_another]
END
check "check finds a wrong name" \
  refuses "^typos.yaml:2:3: operator 'nn::tpyed' matches nothing; did you mean 'nn::typed'" \
  davit select check typos.yaml stripped
cp .printed found
for problem in "dtype 'float'.*mean 'Float'" "tag 'tiped'.*mean 'typed'" \
  "class 'nn.Thin'.*mean 'nn.Thing'" "feature 'quite_another' matches nothing$" \
  "missing kernel.*v1/7;0" "'nn::far' is not selected, but 'by_way_of.*' uses it"; do
  check "check finds: $problem" grep -Eq "$problem" found
done
printf 'eye\nnn::calls_near\n' >good.txt
check "check passes a good file" davit select check good.txt full
echo '__attribute__ ((davit_operator ("eye"))) void rival (void) {}' >rival.c
davit_cc -c rival.c
check "check finds a name that is registered twice" \
  refuses "^rival.c:1: .*twice: also at library.c" davit select check good.txt library.o rival.o

why() { davit select why "$1" typos.yaml good.txt full; }
check "why cites the line" prints "good.txt:1:1: lists 'eye'" why eye.m_out
check "why gives the chain of calls" prints 'nn::far <- by_way_of <- nn::calls_far' why nn::far
check "why says what is left out" prints 'is not selected, and is left out' why nn::private
check "why knows features" prints "feature 'fancy' is selected" why fancy
check "why suggests a name" refuses "did you mean 'nn::near'" why nn::naer

# column N OPERATOR BINARY
column() { davit select size "$3" | awk "\$4 == \"$2\" { print \$$1 }"; }
bytes_of() { nm -S -td "$2" | awk "\$4 ~ /^$1/ { sum += \$2 } END { print sum }"; }
for binary in library.o full; do
  check "$binary: size counts private helpers and data" \
    test "$(column 1 nn::private $binary)" = "$(bytes_of private_ $binary)"
  check "$binary: and IR" test "$(column 2 nn::private $binary)" -gt 0
done
check "size needs symbols" refuses 'is stripped' davit select size stripped

check "graph looks through helpers and across files" \
  prints '"nn::calls_far" -> "nn::far";' davit select graph library.o far.o
check "graph quotes names" prints '"odd: \\"name\\" \\\\ #1";' davit select graph full
{
  for i in {0..999}; do
    echo "void f$(((i + 1) % 1000)) (void);"
    echo "[[davit::operator (\"o$i\")]] void f$i (void) { f$(((i + 1) % 1000)) (); }"
  done
} >ring.c
davit_cc -std=c2x -c ring.c
check "a long cycle is printed as a path, on a small stack" \
  prints 'cycle: o0 -> o1 -> .* -> o999 -> o0$' \
  bash -c 'ulimit -s 48 && exec -c davit select graph ring.o'

check "inspect lists operators" \
  prints '^operator nn::keyed \[v1/6;0,1\] at library.c' davit inspect stripped

davit_cc -flto -c far.c -o slim.o
check "a slim object is refused" refuses 'ffat-lto-objects' davit select graph slim.o
head -c 900 full >short
check "a damaged binary is refused" refuses 'short: .*cut short' davit select graph short
check "one without operators too" refuses 'no operators' davit select graph caller.o
printf 'unit\0%s\0a.c\0\0' 2 >records
objcopy --update-section .davit.symbols=records far.o future.o
check "records of a later version are refused" refuses 'newer release' davit select graph future.o
printf '%s\0' unit 1 a.c more '' novel 1 '' symbol gf plain '' \
  entry old default 0 'int (int)' a.c 1 more '' >records
objcopy --update-section .davit.symbols=records far.o extended.o
check "those of version 1 are read, with additions" prints '"old";' davit select graph extended.o
