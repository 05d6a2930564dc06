-- Indexes a text: patterns, hashing, sorting, packing and arithmetic.

local counts, words, lines = {}, {}, {}
for line in io.lines(arg[1]) do
  lines[#lines + 1] = line:gsub("%f[%a]%a", string.upper)
  for word in line:gmatch("%a+") do
    if not counts[word] then words[#words + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
end
table.sort(lines)
table.sort(words, function(a, b)
  return counts[a] > counts[b] or counts[a] == counts[b] and a < b
end)

local function distance(a, b)
  local row = {}
  for j = 0, #b do row[j] = j end
  for i = 1, #a do
    local corner = row[0]
    row[0] = i
    for j = 1, #b do
      local cost = a:byte(i) == b:byte(j) and 0 or 1
      corner, row[j] = row[j], math.min(row[j] + 1, row[j - 1] + 1, corner + cost)
    end
  end
  return row[#b]
end

for rank = 1, 1000 do
  local word, line = words[rank], lines[rank * #lines // 1000]
  print(string.format("%-12s %8d %.6f %d", word:reverse(), counts[word],
    math.log(counts[word] * rank), distance(line, lines[rank])))
end

local whole = table.concat(lines, "\n"):lower()
local hash = 0
for at = 1, #whole - 7, 8 do hash = hash * 31 ~ string.unpack("<i8", whole, at) end
print(hash, utf8.len(whole), whole:find("%d+"), select(2, whole:gsub("[aeiou]+", "%0")))
