# What a selection keeps, and that the rest leaves nothing behind.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 library.c far.c caller.o -o full
check "without a selection all is there" gives '1|4|5|10|21|30|60|700|8000|48' \
  ./full eye nn::backward nn::keyed nn::calls_near nn::calls_far nn::private \
  nn::typed dtype=7 nn::typed dtype=8 nn::typed @nn.Thing
check "a kernel that is kept has IR" prints davit_regions readelf -SW full

for flags in -O0 -O2 '-O2 -flto'; do
  # shellcheck disable=SC2086
  build_with 'operators: {nn::typed: }\nkernel_metadata: {typed: [Float]}' $flags
  check "$flags: only the selected dtype runs" gives '60|-1|-1' \
    ./app nn::typed dtype=7 nn::typed dtype=8 nn::typed
  check "$flags: other arms are gone" lacks 'double_arm|feature_arm' app
  check "$flags: so are other operators, their helpers and their IR" \
    lacks 'private|nn::keyed|far_away|by_way_of|class_method|davit_regions' app
done
check "an error tells what was left out from what never was" gives \
  "operator 'eye' was left out by the selection|no such operator: 'ear'|class 'nn.Thing' was left out by the selection|no such class: 'eye'" \
  ./app eye ear @nn.Thing @eye

davit_cc -c $SELECT=selected.yaml far.c
check "a unit that loses everything has no code or symbols" \
  test "$(size -A far.o | awk '/^.text/ { print $2 }')$(nm far.o 2>/dev/null)" = 0

for name in eye eye.m eye.m_out; do
  build_with "operators: {$name: {include_all_overloads: false}}"
  check "$name is selected alone" gives $name ./app list
done
build_with 'eye'
check "a base selects its overloads" gives '1|2|3' ./app eye eye.m eye.m_out

build_with 'operators:
  nn::backward: {is_used_for_training: false}
  nn::calls_near: {is_used_for_training: false}
  eye.m: {is_root_operator: false}
  nn::typed:
custom_classes: [nn.Thing]
build_features: [fancy]'
check "only roots are in the table" gives 'nn::calls_near|nn::typed' ./app list
check "one that is no root is compiled" prints ' T eye_m$' nm app
check "and the error says why it is not found" prints 'not a root' ./app eye.m
check "a backward function needs training" lacks backward app
check "a callee in the same file is kept" gives 10 ./app nn::calls_near
check "a class and a feature are kept" gives '46|8000' ./app @nn.Thing dtype=8 nn::typed

build_with 'operators: {nn::keyed: , nn::backward: }
et_kernel_metadata: {nn::keyed: ["v9/6;0,1", "v1/3;0,1"]}'
check "keys choose implementations" gives '4|6|5|5' ./app nn::backward \
  'key=v1/6;0,1' nn::keyed 'key=v1/3;0,1' nn::keyed 'key=v1/7;0,1' nn::keyed
check "the other one is gone" lacks keyed_double app
check "a key that nothing serves is an error" refuses 'missing kernel.*v1/7;0.*selected.yaml:2' \
  build_with 'operators: {nn::strict: }\net_kernel_metadata: {nn::strict: [v1/7;0]}'
check "and so is looking one up" prints 'missing kernel' ./full 'key=v1/7;0' nn::strict

echo eye.m >first.txt
echo nn::near >second.txt
davit_cc -MD -c library.c $SELECT=first.txt $SELECT=second.txt
davit_cc library.o caller.o -o app
check "several selections merge" gives 'eye.m|nn::near' ./app list
check "-MD lists them" prints 'first.txt.*second.txt' xargs -a library.d -d '\n'
check "so does -MM" prints first.txt davit_cc -MM far.c $SELECT=first.txt
check "a bad file stops the compiler" refuses "selected.yaml:1:1: unknown key" \
  build_with 'operator: {}'
check "a dtype in another case is warned of" refuses "'Float' is left out.*'float'" \
  build_with 'kernel_metadata: {typed: [float]}'
check "a missing file stops it too" refuses 'gone.yaml: .*No such' davit_cc -c far.c $SELECT=gone.yaml

# shellcheck disable=SC2086
plain_cc -Wall -Wextra -Wno-unused-function -Werror library.c far.c caller.c -o app $DAVIT_LIBS
check "without the plugin the header still builds" prints 'table is empty' ./app eye
