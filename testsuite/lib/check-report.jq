# Yields a line for each condition that a kernel's regions do not meet.
# SPDX-License-Identifier: GPL-3.0-or-later

def shorthands: {
  cpu: ["calls.cpu>0", "calls.original==0"],
  threads: ["calls.cpu>0", "threads>1"],
  vectors: ["calls.cpu>0", "lanes>1"],
  cuda: ["calls.cuda>0", "calls.cpu==0", "calls.original==0"],
  "cuda-if-able": ["cuda-or-reason", "cuda-if-able"],
  serial: ["threads<=1"],
  original: ["calls.cpu==0", "calls.cuda==0", "calls.original>0"]
};

def compares($condition):
  (($condition
    | capture("^(?<key>[a-z_.]+)(?<op>==|!=|<=|>=|<|>|~|!~)(?<text>.*)$"))
   // error("bad condition: \($condition)")) as {$key, $op, $text}
  | ($key | split(".")) as $path
  | if has($path[0]) then getpath($path) else error("no key \($key)") end
  | (try ($text | fromjson) catch $text) as $value
  | if $op == "~" then tostring | test($text)
    elif $op == "!~" then tostring | test($text) | not
    else {"==": (. == $value), "!=": (. != $value), "<": (. < $value),
          "<=": (. <= $value), ">": (. > $value), ">=": (. >= $value)}[$op]
    end;

def cuda_reason_is($pattern): .cuda_reason // "" | test("^(\($pattern))$");

def holds($condition):
  if $condition == "cuda-or-reason" then
    (.calls.cuda > 0 or .cuda_reason != null)
    and (cuda_reason_is("compiler-.*|.*-failed|no-gpu|no-compiler") | not)
  elif $condition == "cuda-if-able" then
    .calls.cuda > 0 or cuda_reason_is("gpu-(libm|type|call)")
  else compares($condition) end;

# KERNEL is all its regions; KERNEL#N is the Nth of them in the source.
def regions($name):
  ($name | split("#")) as [$kernel, $number]
  | [.regions[] | select(.kernel == $kernel)] | sort_by(.line)
  | if $number then .[($number | tonumber) - 1:][:1] else . end;

$ARGS.positional[0] as $name
| $ARGS.positional[1:] as $conditions
| regions($name)
| if $conditions == ["absent"] then .[] | "expected no region: \(tojson)"
  elif length == 0 then "the report has no region of \($name)"
  else .[]
  | . as $region
  | [$conditions[] | (shorthands[.] // [.])[]
     | select(. as $condition | $region | holds($condition) | not)]
  | select(length > 0)
  | "not \(unique | join(", ")): \($region | tojson)"
  end
