-- SPDX-License-Identifier: GPL-2.0
-- Sorts, matches, calls and collects: work.lua ROUNDS
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end

for _ = 1, tonumber(arg[1]) do
  local words = {}
  for i = 1, 2000 do words[i] = string.format("%x-%d", i * 7919 % 10007, i) end
  table.sort(words, function(a, b) return a:upper() < b:upper() end)
  table.concat(words, " "):gsub("%d+", function(n) return math.sqrt(tonumber(n)) end)
  coroutine.wrap(function() pcall(fib, 20) end)()
end
