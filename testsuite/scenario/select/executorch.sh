# Files as ExecuTorch writes them, whose dtypes stand only in kernel keys.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

dtypes=(Byte Char Short Int Long Half Float Double ComplexHalf ComplexFloat
  ComplexDouble Bool QInt8 QUInt8 QInt32 BFloat16)
all=${dtypes[*]}

# keeps TAG 'DTYPE...' SELECTION...: the plugin keeps just those, and so it
# does from the files' merge.
keeps() {
  local dtype selections=("${@:3}")
  {
    printf '%s\n' '#include <davit.h>' '#include <stdio.h>' 'int main (void) {'
    for dtype in "${dtypes[@]}"; do
      echo "if (davit_dtype_selected (\"$1\", \"$dtype\")) puts (\"$dtype\");"
    done
    echo '}'
  } >ask.c
  davit_cc ask.c "${selections[@]/#/$SELECT=}" -o ask && [ "$(./ask | xargs)" = "$2" ] &&
    davit select merge "${selections[@]}" -o merged.yaml &&
    davit_cc ask.c "$SELECT=merged.yaml" -o ask && [ "$(./ask | xargs)" = "$2" ]
}

cat >model.yaml <<'END'
build_features: []
custom_classes: []
et_kernel_metadata:
  aten::add.out:
  - v1/6;0,1|6;0,1|6;0,1|6;0,1
  - v1/3;0|4;0|4;0
  aten::_to_copy.out:
  - v1/5;|9;0|10;0|12;0|13;0|14;0|15;0,1
  aten::mul.out:
  - v1/6;0
  - default
  aten::sym_size.int:
  - v1
  aten::view_copy.out:
  - v1/99;0
  quantized::mm.out:
  - v1/1;
include_all_non_op_selectives: false
include_all_operators: false
kernel_metadata: {}
operators:
  aten::add.out: &entry
    debug_info:
    - null
    include_all_overloads: false
    is_root_operator: true
    is_used_for_training: true
  aten::_to_copy.out: *entry
  aten::mul.out: *entry
  aten::sym_size.int: *entry
  aten::view_copy.out: *entry
  quantized::mm.out: *entry
END
check "every tensor of every key counts" keeps add.out 'Int Long Float' model.yaml
check "the later codes" \
  keeps _to_copy.out 'Half ComplexFloat ComplexDouble QInt8 QUInt8 QInt32 BFloat16' model.yaml
check "any namespace is dropped" keeps mm.out Char model.yaml
check "default is all" keeps mul.out "$all" model.yaml
check "so is a key with no tensors" keeps sym_size.int "$all" model.yaml
check "and an unknown code" keeps view_copy.out "$all" model.yaml
check "another overload has none" keeps add.Scalar_out '' model.yaml
check "why cites the key" prints "model.yaml:6:5: lists the dtype 'Long'" \
  davit select why add.out model.yaml

printf '%s\n' 'operators: {aten::add.out: , aten::mul.out: }' \
  'et_kernel_metadata: {aten::add.out: [v1/0;0, v1/default], aten::mul.out: [default]}' \
  'kernel_metadata: {add.out: [Double], mul.out: [Double]}' >listed.yaml
check "a listed tag overrules its keys" keeps add.out Double listed.yaml
check "... even the default" keeps mul.out Double listed.yaml
check "... but not another file's" keeps add.out 'Int Long Float Double' listed.yaml model.yaml
check "... in either order" keeps mul.out "$all" model.yaml listed.yaml
echo 'operators: {aten::add.out: }' >keyless.yaml
check "a merge that drops the keys keeps their dtypes" \
  keeps add.out 'Int Long Float' model.yaml keyless.yaml
echo 'et_kernel_metadata: {aten::add.out: [v1/default]}' >traced.yaml
check "a trace's key implies nothing" keeps add.out '' traced.yaml

build_with 'operators: {nn::typed: , nn::keyed: }
et_kernel_metadata: {nn::typed: ["v1/7;0"], nn::keyed: [v1]}'
check "the other dtypes' code is left out" lacks float_arm app
check "a key with no tensors takes the default kernel" \
  prints 'keyed_default is in the table' davit select why nn::keyed selected.yaml app
