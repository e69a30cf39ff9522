# SPDX-License-Identifier: GPL-2.0
"""Sorts, matches, compiles and serializes: work.py ROUNDS"""
import json
import re
import sys


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


for _ in range(int(sys.argv[1])):
    rows = [{"id": i, "name": f"{i * 7919 % 10007:x}", "share": i / 7} for i in range(1500)]
    rows.sort(key=lambda row: row["name"].upper())
    re.sub(r"\d+", lambda match: str(int(match[0]) ** 3), json.dumps(rows))
    eval(compile(repr(rows[:200]), "rows", "eval"))
    fib(19)
