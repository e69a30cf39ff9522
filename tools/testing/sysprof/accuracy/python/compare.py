# SPDX-License-Identifier: GPL-2.0
"""compare.py OURS THEIRS: holds two folded profiles of one run of Python against each other.

A sample counts for its innermost Python function. Fails if the shares of one of either
profile's ten hottest differ by more than four standard errors.
"""
import collections
import math
import re
import sys

# py-spy has no qualified names, and more of the file's path.
FUNCTION = re.compile(r"([^;.]*) \((?:[^;]*/)?([^;/]*\.py|<[^;]*>)\)")


def read(path):
    counts = collections.Counter()
    with open(path, encoding="utf-8") as folded:
        for line in folded:
            stack, count = line.rsplit(" ", 1)
            functions = FUNCTION.findall(stack)
            if functions:
                counts[functions[-1]] += int(count)
    return counts


ours, theirs = map(read, sys.argv[1:])
print(f"{ours.total()} samples, and {theirs.total()} of py-spy's")
worst = 0
for function in dict(ours.most_common(10) + theirs.most_common(10)):
    our_share, their_share = ours[function] / ours.total(), theirs[function] / theirs.total()
    pooled = (ours[function] + theirs[function]) / (ours.total() + theirs.total())
    error = math.sqrt(pooled * (1 - pooled) * (1 / ours.total() + 1 / theirs.total()))
    apart = abs(our_share - their_share) / error
    worst = max(worst, apart)
    print(f"{our_share:6.2%} {their_share:6.2%} {apart:4.1f} errors apart ", *function)
sys.exit(worst > 4 or theirs.total() < 500)
