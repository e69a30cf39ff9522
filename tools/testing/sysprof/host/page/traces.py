# SPDX-License-Identifier: GPL-2.0
"""Makes up traces whose profiles are known, and has the tool write their pages."""
import os
import random
import subprocess

ODD_THREAD = "</script><i>#&="
ODD_FUNCTION = "<img src=x>&amp;"
# store::Index<std::map<std::string, std::vector<int>>>::rebalance(the same map const&)
MANGLED = ("_ZN5store5IndexISt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt6vector"
           "IiSaIiEESt4lessIS7_ESaISt4pairIKS7_SA_EEEE9rebalanceERKSH_")
FILLERS = [f"step{i:03}" for i in range(260)]
LIBRARY = "libinventory-with-a-long-name.so.0.8.6"
FUNCTIONS = {
    "shop": ["_start", "main", "load", "query", "serve", "allocate", "grow", "btreeNext",
             "BtreeSeek", "shop_total", "descend", "bottom", "rare", "gone", "steady", "jitter",
             ODD_FUNCTION, MANGLED] + FILLERS,
    LIBRARY: ["_start"],
}
UNNAMED = f"{LIBRARY}+0x7fe0"
START = 100 * 10**6


def build_files():
    """Returns each function's address, and the entries that announce an address space."""
    addresses = {}
    entries = ['sysprof_space: space={0} mnt_ns=1 cgroup=1 cgroup_path="/" root=""']
    for number, (file, names) in enumerate(FUNCTIONS.items(), 1):
        base, build_id = number << 24, f"{number:040}"
        source = "".join(f'.type "{name}", @function\n"{name}": .skip 16\n.size "{name}", 16\n'
                         for name in names) + ".skip 0x8000\n"
        subprocess.run(["cc", "-shared", "-nostdlib", f"-Wl,--build-id=0x{build_id}", "-o", file,
                        "-Wl,-z,noexecstack,-Ttext=0x1000", "-x", "assembler", "-"],
                       input=source, text=True, check=True)
        for i, name in enumerate(names):
            addresses[name if number == 1 else f"{name}@library"] = base + 0x1008 + 16 * i
        entries.append(f"sysprof_mapping: space={{0}} start={base + 0x1000:x} "
                       f"end={base + 0x10000:x} offset=1000 dev=0:1 inode={number} flags=0 "
                       f'build_id={build_id} path="{os.path.abspath(file)}"')
    addresses[UNNAMED] = base + 0x7fe0
    return addresses, entries


class Trace:
    """One CPU's text. It is never idle, and a sample lies in the middle of its periods."""

    def __init__(self, path, files):
        self.addresses, self.space = files
        self.file = open(path, "w")
        self.now = START
        self.spaces = set()
        self.entry('sysprof_kernel: version=2 word=8 big_endian=0 stext=ffffffff81000000 '
                   'machine="x86_64" release="6.12.0" build_id=-')
        self.entry("sysprof_cpu: period=1000 samples=0 softirq=0 idle=0 filtered=0 missed=0 "
                   "throttled=0 lost=0")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()

    def entry(self, text, tid=0, periods=0):
        time = self.now + 1000 * max(0, (periods - 1) // 2)
        self.file.write(f"x-{tid} [000] {time // 10**6}.{time % 10**6:06}: {text}\n")
        self.now += 1000 * periods

    def switch(self, name, pid, tid=None):
        self.pid, self.tid = pid, tid or pid
        self.entry(f'sysprof_thread: tid={self.tid} tgid={pid} ns_tgid={pid} cgroup=1 '
                   f'comm="{name}"')
        if pid not in self.spaces:
            self.spaces.add(pid)
            for entry in self.space:
                self.entry(entry.format(pid))

    def frames(self, stack):
        return " ".join(f"{self.addresses[name]:x}" for name in reversed(stack))

    def sample(self, frames, weight=1, stop="root"):
        self.entry(f"sysprof_sample: context=task space={self.pid} weight={weight} "
                   f"kernel=none [] user={stop} [{frames}]", self.tid, weight)

    def run(self, count, *stack, **details):
        for _ in range(count):
            self.sample(self.frames(("_start", "main") + stack), **details)


def write_shop(files):
    """2,000 ms: loading in the first half, and queries in the second."""
    with Trace("shop.txt", files) as trace:
        trace.switch("shop", 10)
        trace.run(300, "load")
        trace.run(50, "load", "allocate", weight=4)
        trace.run(60, "load", "allocate", "grow")
        trace.run(40, "load", "allocate", "grow", "allocate")
        trace.run(140, "load", UNNAMED)
        for name in FILLERS:
            trace.run(1, "load", name)

        trace.run(200, "query", "btreeNext")
        trace.run(100, "query", "BtreeSeek")
        trace.run(30, "query", "allocate")
        trace.run(20, "shop_total")
        trace.run(130, MANGLED)
        trace.run(49, *["descend"] * 60, "bottom")
        trace.run(1, *["descend"] * 70, "rare")
        for _ in range(20):
            trace.sample(trace.frames(["_start@library"]))
        trace.switch("worker", 10, 11)
        trace.run(150, "query", "btreeNext")
        trace.run(50, "serve")
        trace.switch(ODD_THREAD, 20)
        trace.run(150, ODD_FUNCTION)
        for _ in range(40):
            trace.entry("sysprof_sample: context=softirq space=0 kernel=root "
                        "[net_rx_action+0x1 handle_softirqs+0x1] user=none []", periods=1)
        trace.entry("sysprof_overhead: weight=59", periods=59)
        trace.entry("sysprof_overhead: weight=1", periods=1)


def write_versions(files):
    """The change in jitter is larger than that in gone, and is within its noise."""
    for path, name, counts in (
            ("before.txt", "old", dict(load=1000, query=100, steady=500, jitter=1000, gone=40)),
            ("after.txt", "new", dict(load=400, query=300, steady=500, jitter=1060))):
        with Trace(path, files) as trace:
            trace.switch(name, len(counts))
            for function, count in counts.items():
                trace.run(count, function)


def write_cut(files):
    with Trace("cut.txt", files) as trace:
        trace.switch("shop", 10)
        trace.run(200, "load", stop="depth")


def write_waits(files):
    """2,000 ms. One thread loads, then is blocked in a query; the other waits throughout."""
    def wait(state, periods, function):
        trace.entry(f"sysprof_sample: context={state} space=10 weight={periods} "
                    "kernel=root [schedule+0x1 futex_wait+0x1] "
                    f"user=root [{trace.frames(('_start', 'main', function))}]", trace.tid)

    with Trace("waits.txt", files) as trace:
        trace.switch("shop", 10)
        trace.run(400, "load")
        trace.run(100, "query")
        for end, stretch in (1000, 500), (2000, 1000):
            trace.now = START + 1000 * end
            trace.switch("shop", 10)
            wait("blocked", stretch, "query")
            trace.switch("worker", 10, 11)
            wait("blocked", 1000 if end == 1000 else 600, "serve")
        wait("runnable", 400, "serve")


def write_crowd(path, files, processes=20000, samples=10**6, names=50):
    """Processes that all live throughout, and share 200 stacks of 10 to 30 frames."""
    chance = random.Random(1)
    with Trace(path, files) as trace:
        stacks = [trace.frames(["_start", "main"] + chance.sample(FILLERS, chance.randint(8, 28)))
                  for _ in range(200)]
        for i in range(samples):
            pid = 1000 + (i if i < processes else chance.randrange(processes))
            trace.switch(f"job{pid % names}", pid)
            trace.sample(chance.choice(stacks))


def report(*arguments):
    return subprocess.run(["sysprof-trace", "report", "-q", *arguments], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def measure_report(*arguments):
    """Returns the tool's peak memory in bytes, and its processor time."""
    pid = os.posix_spawnp("sysprof-trace", ["sysprof-trace", "report", "-q", *arguments],
                          os.environ)
    _, status, usage = os.wait4(pid, 0)
    assert status == 0, f"sysprof-trace ended with status {status}"
    return 1024 * usage.ru_maxrss, usage.ru_utime + usage.ru_stime
