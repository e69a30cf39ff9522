#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Profiles a program of each runtime in a guest, and counts its whole, cut and wrong stacks.

A wrong stack is one that counts as whole and is not a true chain of calls. Prints TAP.
"""
import argparse
import collections
import os
import re
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from chains import CallGraph, Chains, plain_name  # noqa: E402
from rows import ROWS  # noqa: E402

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[4]
# The most wrong and the least whole, in percent. A short run has so few samples that one of
# a cold start, which is thinned, can weigh a few percent.
BOUNDS = {"full": (0.1, 99), "quick": (5, 90)}
OBJDUMP = {"arm64": "aarch64-linux-gnu-objdump", "mipsel": "mipsel-linux-gnu-objdump",
           "mips64el": "mips64el-linux-gnuabi64-objdump"}
# The shell that starts the programs, and work that is done for no program.
BYSTANDERS = re.compile(r"sh|exe|record\.sh|init|sysprof-trace|perf-exec|\[.*\]")
NO_USER_STACK = re.compile(r" (load_elf_binary|do_exit) ")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("-t", "--target", default="x86_64")
    parser.add_argument("--ms", type=int, default=2000, help="of work in each row")
    parser.add_argument("--quick", action="store_true", help='only the rows of "make test"')
    parser.add_argument("--perf", action="store_true", help="measure perf too")
    parser.add_argument("--again", action="store_true", help="judge the last run's traces")
    parser.add_argument("--show", type=int, default=3, help="stacks of each kind that fails")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    args.cross = args.target in OBJDUMP
    args.rows = args.rows or [name for name, row in ROWS.items()
                              if (row.cross or not args.cross) and (row.quick or not args.quick)]
    args.perf_modes = [] if not args.perf else ["fp"] if "mips" in args.target else ["fp", "dwarf"]
    args.programs = TOP / "build/runtimes" / (args.target if args.cross else "x86")
    args.out = args.programs / args.target
    return args


def record(args):
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.rows:
        row, programs = ROWS[name], ROWS[name].programs.split()
        subprocess.run(["make", "-s", "-C", HERE / "programs", f"O={args.programs}",
                        f"TARGET={args.target}", *(args.programs / each for each in programs)],
                       check=True)
        commands = [row.command] if row.command else [f"./{each}" for each in programs]
        (args.out / f"{name}.sh").write_text("set -ef\ncd ..\n" + "".join(
            f"{command} {args.ms // len(commands)}\n" for command in commands))
    subprocess.run([TOP / "scripts/vm", "-t", args.target, f"--icount={4 if args.cross else 2}",
                    "--timeout", "1800", "--env", "PERF_MODES=" + " ".join(args.perf_modes),
                    "--dir", args.out, HERE / "record.sh",
                    *(f"{'tool' if ROWS[name].has_map else 'echo'}:{name}" for name in args.rows)],
                   check=True, stdout=sys.stderr)


def our_stacks(args, name):
    """Yields the thread's name, the user frames, and the number of periods."""
    sysroot = ["--sysroot", TOP / "build" / args.target / "rootfs", "--sysroot", args.programs]
    with open(args.out / f"{name}.log", "w") as log:
        folded = subprocess.check_output(
            [TOP / "build/bin/sysprof-trace", "report", "-f", "folded",
             *(sysroot if args.cross else []), args.out / f"{name}.trace"], text=True, stderr=log)
    for line in folded.splitlines():
        stack, count = line.rsplit(" ", 1)
        thread, *frames = (plain_name(each) for each in stack.split(";") if each[-4:] != "_[k]")
        if frames and not BYSTANDERS.fullmatch(thread):
            yield thread, frames, int(count)


def judge(args, name):
    """Returns the counts of the stacks, by verdict."""
    row = ROWS[name]
    chains = Chains(row.own, row.chains)
    graphs = {each: CallGraph(OBJDUMP.get(args.target, "objdump"), args.programs / each)
              for each in row.programs.split() if row.disassemble}
    stacks = {verdict: collections.Counter() for verdict in ("whole", "cut", "wrong")}
    for thread, frames, count in our_stacks(args, name):
        if frames[0].startswith("[truncated"):
            verdict = "cut"
        elif chains.is_true(frames) and (thread not in graphs or graphs[thread].is_true(frames)):
            verdict = "whole"
        else:
            verdict = "wrong"
        stacks[verdict][";".join([thread, *frames])] += count
    return stacks


def perf_share(path, row):
    chains, verdicts = Chains(row.own, row.chains), []
    for sample in path.read_text(errors="replace").strip().split("\n\n"):
        thread, *lines = sample.strip().splitlines()
        frames = [re.fullmatch(r"\s*(\w+) (.*) \((.*)\)", line).groups() for line in lines]
        stack = [f"{os.path.basename(file)}+0x0" if symbol == "[unknown]" else
                 plain_name(symbol.split("@@")[0])
                 for _, symbol, file in reversed(frames) if "kernel" not in file]
        if not BYSTANDERS.fullmatch(thread.strip()) and not NO_USER_STACK.search(sample):
            verdicts.append(chains.is_true_for_perf(stack))
    return 100 * sum(verdicts) / len(verdicts)


def print_row(args, number, name):
    stacks = judge(args, name)
    total = sum(each.total() for each in stacks.values())
    share = {verdict: 100 * each.total() / max(total, 1) for verdict, each in stacks.items()}
    most_wrong, least_whole = BOUNDS["quick" if args.quick else "full"]
    may_be_cut = ROWS[name].may_be_cut or ROWS[name].cut_on == args.target
    failed = {"wrong": share["wrong"] > most_wrong,
              "cut": share["whole"] < least_whole and not may_be_cut}
    line = f"# {name:14} {total:7}" + "".join(f" {each:7.2f}%" for each in share.values())
    if args.perf_modes:
        line += " {:7.1f}% {}".format(*max(
            (perf_share(args.out / f"{name}.perf-{mode}", ROWS[name]), mode)
            for mode in args.perf_modes))
    print(line)
    for verdict in filter(failed.get, failed):
        for stack, count in stacks[verdict].most_common(args.show):
            print(f"#   {verdict} {count}: {stack}")
    good = total >= args.ms / 2 and not any(failed.values())
    print(f"{'ok' if good else 'not ok'} {number} {name} on {args.target}", flush=True)
    return good


def main():
    args = parse_arguments()
    if not args.again:
        record(args)
    print(f"TAP version 13\n1..{len(args.rows)}")
    print(f"# {args.target:14} Periods    Whole      Cut    Wrong" + "     perf" * args.perf)
    return not all([print_row(args, *each) for each in enumerate(args.rows, 1)])


if __name__ == "__main__":
    sys.exit(main())
