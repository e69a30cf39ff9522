# SPDX-License-Identifier: GPL-2.0
"""Writes traces as the tracer prints them, runs the tool on them, and prints TAP."""
import collections
import os
import re
import subprocess
import sys
import tempfile
import traceback

COUNTS = ("samples", "softirq", "idle", "filtered", "missed", "throttled", "lost")
KERNEL = ('sysprof_kernel: version=2 word=8 big_endian=0 stext=ffffffff81000000 '
          'machine="x86_64" release="6.12.0" build_id=-')
START = 100_000_000

Thread = collections.namedtuple("Thread", "comm tid pid cgroup", defaults=("/",))
PROGRAM = Thread("program", 10, 10)


class Cpu:
    """One CPU's buffer. Times are microseconds; a stack is "outer;inner@module"."""

    def __init__(self, number=0, period=1000, mode=None):
        self.number, self.period, self.time = number, period, START
        self.counts = dict.fromkeys(COUNTS, 0)
        self.mode, self.waits_lost = mode, 0
        self.lines = []
        self.announce()

    def write(self, text, tid=0):
        stamp = f"{self.time // 10**6}.{self.time % 10**6:06}"
        self.lines.append((self.time, f"  x-{tid} [{self.number:03}] d.h.. {stamp}: {text}\n"))

    def write_counts(self):
        pairs = " ".join(f"{name}={count}" for name, count in self.counts.items())
        if self.mode:
            pairs += f" mode={self.mode} waits_lost={self.waits_lost}"
        self.write(f"sysprof_cpu: period={self.period} {pairs}")

    def announce(self):
        self.write(KERNEL)
        self.write_counts()
        self.due = self.time + 10**6
        self.thread = None

    def tick(self, count, ticks):
        if self.time >= self.due:
            self.announce()
        self.time += ticks * self.period
        self.counts[count] += ticks

    def skip(self, count, ticks):
        """Ticks that leave no entry: idle, filtered, missed or lost."""
        for _ in range(ticks):
            self.tick(count, 1)
        return self

    def overhead(self, weight):
        self.tick("filtered", weight)
        self.write(f"sysprof_overhead: weight={weight}")
        return self

    def name(self, thread):
        cgroup = sum(thread.cgroup.encode())
        self.write(f'sysprof_space: space={thread.pid} mnt_ns=1 cgroup={cgroup} '
                   f'cgroup_path="{thread.cgroup}" root=""')
        self.write(f'sysprof_thread: tid={thread.tid} tgid={thread.pid} ns_tgid={thread.pid} '
                   f'cgroup={cgroup} comm="{thread.comm}"')
        self.thread = thread

    def run(self, stack, samples, weight=1, thread=PROGRAM, stop="root", classic=False):
        frames = [name.replace("@", "+0x1@") if "@" in name else name + "+0x1"
                  for name in reversed(stack.split(";"))]
        for _ in range(samples):
            self.tick("throttled", weight - 1)
            self.tick("samples", 1)
            if thread != self.thread:
                self.name(thread)
            head = "context=task space=0" + (f" weight={weight}" if weight > 1 else "")
            if classic:
                self.write(f"sysprof_context: {head} kernel={stop} [] user=none []", thread.tid)
                for entry in [f"0 0 {thread.tid}"] + ["1 4096 0"] * len(frames) + [
                        f"3 {thread.tid} {len(frames)}"]:
                    self.write("# " + entry, thread.tid)
            else:
                self.write(f"sysprof_sample: {head} kernel={stop} [{' '.join(frames)}] "
                           "user=none []", thread.tid)
        return self

    def wait(self, stack, thread, blocked=0, runnable=0, stop="root", user=""):
        """A wait of so many periods that ends now."""
        frames = " ".join(name + "+0x1" for name in reversed(stack.split(";")) if name)
        if thread != self.thread:
            self.name(thread)
        for state, weight in ("blocked", blocked), ("runnable", runnable):
            if weight:
                self.write(f"sysprof_sample: context={state} space={thread.pid if user else 0} "
                           f"weight={weight} kernel={stop} [{frames}] "
                           f"user={'root' if user else 'none'} [{user}]", thread.tid)
        return self

    def overwrite(self, start, end):
        """Drops the entries between these seconds, and returns how many they were."""
        before = len(self.lines)
        self.lines = [line for line in self.lines if not start < (line[0] - START) / 1e6 <= end]
        return before - len(self.lines)

    def mark_gap(self, seconds, entries):
        self.lines.append((START + seconds * 1e6, f"CPU:{self.number} [LOST {entries} EVENTS]\n"))


def save(path, *cpus, overwritten=0):
    for cpu in cpus:
        cpu.write_counts()
    lines = sorted((line for cpu in cpus for line in cpu.lines), key=lambda line: line[0])
    with open(path, "w", encoding="utf-8") as file:
        file.write("# tracer: sysprof\n# entries-in-buffer/entries-written: "
                   f"{len(lines)}/{len(lines) + overwritten}   #P:{len(cpus)}\n")
        file.writelines(text for _, text in lines)
    return path


def run(*args):
    return subprocess.run(["sysprof-trace", "report", *args], capture_output=True, text=True,
                          check=False)


def report(*args):
    done = run(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(why, *args):
    done = run(*args)
    assert done.returncode and not done.stdout and why in done.stderr, done


def folded(*args):
    lines = report("-f", "folded", *args).replace("_[k]", "").splitlines()
    return dict(re.fullmatch(r"(.*?) ([0-9 ]+)", line).groups() for line in lines)


def rows(text, heading):
    """The cells of the first table whose heading ends so."""
    table = next(part for part in text.split("\n\n") if part.split("\n")[0].endswith(heading))
    return [line.split() for line in table.splitlines()[1:] if line[0] not in "(T"]


def expect(got, wanted):
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def expect_match(text, pattern):
    assert re.search(pattern, text, re.MULTILINE), f"nothing matches {pattern!r} in\n{text}"


def run_tests(names):
    """Runs each function of the calling file whose name begins with test_."""
    tests = [(name, test) for name, test in names.items() if name.startswith("test_")]
    failed = False
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            try:
                test()
            except Exception:
                print(re.sub("(?m)^", "# ", traceback.format_exc().rstrip()), "not ", sep="\n",
                      end="")
                failed = True
            print(f"ok {number} {name.removeprefix('test_')}")
    sys.exit(failed)
