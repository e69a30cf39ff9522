#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Judges the x86 rule finder on the programs of accuracy/runtimes, with no kernel.

They run on this machine's own CPU, so libraries choose other code than under QEMU.
"""
import argparse
import collections
import re
import subprocess
import sys
from pathlib import Path

RUNTIMES = Path(__file__).resolve().parents[2] / "accuracy/runtimes"
sys.dont_write_bytecode = True
sys.path.insert(0, str(RUNTIMES))
from chains import CallGraph, Chains, plain_name  # noqa: E402
from rows import ROWS  # noqa: E402
from table import BOUNDS  # noqa: E402

LEAST_STACKS = 1000
MOST_WRONG, LEAST_WHOLE = BOUNDS["full"]


def read_jit_map(pid):
    """Returns (start, end, name) for each piece of generated code, the latest first."""
    path = Path(f"/tmp/perf-{pid}.map")
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    fields = (line.split(" ", 2) for line in reversed(lines))
    return [(int(start, 16), int(start, 16) + int(size, 16), name) for start, size, name in fields]


def sample(args, command):
    """Yields whether each stack is whole, its names from the root on, and its two ends."""
    output = subprocess.check_output([args.sampler, *command], cwd=args.programs, text=True)
    output = subprocess.check_output(["c++filt", "-pi"], input=output, text=True)
    pid, *lines = output.splitlines()
    generated, names = read_jit_map(pid), {}
    for verdict, *frames in (line.split("\t") for line in lines):
        for frame in frames:
            if frame not in names:
                address, name = frame.split("=", 1)
                names[frame] = plain_name(re.sub("@+(?!plt).*|::h[0-9a-f]{16}$", "", name)) or next(
                    (name for start, end, name in generated if start <= int(address, 16) < end),
                    "0x" + address)
        if frames:
            yield verdict == "whole", [names[frame] for frame in reversed(frames)], \
                f"{frames[-1].split('=')[0]} to {frames[0].split('=')[0]}"


def judge(args, row):
    chains = Chains(row.own, row.chains)
    stacks = {verdict: collections.Counter() for verdict in ("whole", "cut", "wrong")}
    commands = [row.command] if row.command else [f"./{each}" for each in row.programs.split()]
    verdicts = {}
    for command in commands:
        graph = CallGraph("objdump", args.programs / command) if row.disassemble else None
        for whole, names, ends in sample(args, [*command.split(), str(args.ms // len(commands))]):
            text = ";".join(names)
            if whole and text not in verdicts:
                true = chains.is_true(names) and (not graph or graph.is_true(names))
                verdicts[text] = "whole" if true else "wrong"
            verdict = verdicts[text] if whole else "cut"
            stacks[verdict][text, ends if args.addresses else ""] += 1
    return stacks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ms", type=int, default=4000, help="of work in each row")
    parser.add_argument("--show", type=int, default=3, help="stacks of each kind")
    parser.add_argument("--addresses", action="store_true", help="show where they begin and end")
    parser.add_argument("sampler", help="x86-sample")
    parser.add_argument("programs", type=Path, help="where to build them")
    parser.add_argument("rows", nargs="+", choices=ROWS)
    args = parser.parse_args()
    print(f"1..{len(args.rows)}")
    failed = False
    for name in args.rows:
        row = ROWS[name]
        subprocess.run(["make", "-s", "-C", RUNTIMES / "programs", f"O={args.programs}",
                        *(args.programs / each for each in row.programs.split())], check=True)
        stacks = judge(args, row)
        total = sum(each.total() for each in stacks.values())
        share = {verdict: 100 * each.total() / max(total, 1) for verdict, each in stacks.items()}
        for verdict in "cut", "wrong":
            for (stack, ends), count in stacks[verdict].most_common(args.show):
                stack = re.sub(r"^(.{100}).{4,}(.{200})$", r"\1...\2", stack)
                print(f"#   {verdict} {count}: {stack} {ends}")
        ok = (total >= LEAST_STACKS and share["wrong"] <= MOST_WRONG and
              (share["whole"] >= LEAST_WHOLE or row.may_be_cut))
        failed |= not ok
        print(f"{'ok' if ok else 'not ok'} - {name:14} {total:6} stacks" +
              "".join(f", {each:.2f}% {verdict}" for verdict, each in share.items()), flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
