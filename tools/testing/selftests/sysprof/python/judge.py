# SPDX-License-Identifier: GPL-2.0
"""judge.py FOLDED LEAST-RIGHT MOST-WRONG: holds a profile of work.py against its source.

A stack is right if its Python frames are a chain that work.py makes, with the C library in
its place. It is marked if it says that it lacks frames, and otherwise wrong. The bounds are in
percent.
"""
import collections
import re
import sys

MAIN = "<module> main"
CHAINS = [
    f"{MAIN} short_calls tiny",
    f"{MAIN} {'recursive ' * 71}deepest spin",
    f"{MAIN} through_c compare spin",
    f"{MAIN} through_builtin key spin",
    f"{MAIN} consume produce delegate spin",
    f"{MAIN} drive outer_task inner_task spin",
    f"{MAIN} drive outer_task inner_task Pause.__await__",
    f"{MAIN} objects Shape.__init__ spin",
    f"{MAIN} objects Shape.área Shape.área.<locals>.内部 spin",
    f"{MAIN} threads",
    f"{MAIN} forked child spin",
    "with_gil spin",
    "without_gil",
]
# What must be seen, with the native frames that the report keeps.
WANTED = [
    r"through_c \(work.py\);.*ffi.*;qsort(_r)?;.*ffi.*;compare \(work.py\);spin \(work.py\)$",
    r"without_gil \(work.py\);.*deflate",
    *(re.escape(";".join(f"{name} (work.py)" for name in chain.split()))
      for chain in CHAINS if not re.search("compare|await|threads", chain)),
]


def verdict(stack):
    if "[python: " in stack or "_PyEval_EvalFrame" in stack:
        return "marked"
    names = re.findall(r"([^;]*) \(work\.py\)", stack)
    if not names:
        return "native"
    if "[truncated" in stack:
        return "marked"
    chain = " ".join(names) + " "
    if "compare" in names and not re.search(r"through_c .*;qsort.*;compare ", stack):
        return "wrong"
    return "right" if any((known + " ").startswith(chain) for known in CHAINS) else "wrong"


def main(path, least_right, most_wrong):
    stacks = collections.defaultdict(collections.Counter)
    with open(path, encoding="utf-8") as folded:
        for line in folded:
            stack, count = line.rsplit(" ", 1)
            stacks[verdict(stack)][stack] += int(count)
    right, marked, wrong = (stacks[kind].total() for kind in ("right", "marked", "wrong"))
    total = right + marked + wrong
    print(f"{total} periods in Python: {100 * right / total:.2f}% right, "
          f"{100 * marked / total:.2f}% marked, {100 * wrong / total:.2f}% wrong")
    missing = [each for each in WANTED if not any(re.search(each, s) for s in stacks["right"])]
    if (not missing and 100 * right >= float(least_right) * total and
            100 * wrong <= float(most_wrong) * total):
        return 0
    for each in missing:
        print("never seen:", each[-200:])
    for kind in "marked", "wrong":
        for stack, count in stacks[kind].most_common(4):
            print(kind, count, stack[-400:])
    return 1


sys.exit(main(*sys.argv[1:]))
