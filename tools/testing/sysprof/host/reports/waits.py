#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Wall-clock profiles: waiting time in the tables, folded stacks, captures and perf-script."""
import collections
import os
import re

from madeup import (START, Cpu, Thread, expect, expect_match, folded, refused, report, rows, run,
                    run_tests, save)

HOLDER, VICTIM = Thread("holder", 11, 10), Thread("victim", 12, 10)
SLEEP, LOCK = "entry;nanosleep;schedule", "entry;futex_wait;schedule"


def contention(path="wall.txt"):
    """In 2 s, one thread runs for 100 ms and then sleeps. The other is woken after 1.5 s."""
    cpu = Cpu(mode="wall").run("entry;work", 100, thread=HOLDER).skip("idle", 900)
    cpu.wait(SLEEP, HOLDER, blocked=900).wait(LOCK, VICTIM, blocked=1000).skip("idle", 1000)
    cpu.wait(SLEEP, HOLDER, blocked=1000).wait(LOCK, VICTIM, blocked=500, runnable=500)
    return save(path, cpu)


def sleepers(threads, stretches, periods):
    """A quarter of the threads wait for a lock, and the others sleep."""
    cpu = Cpu(mode="wall")
    for _ in range(stretches):
        cpu.time += periods * cpu.period
        for number in range(threads):
            cpu.wait(SLEEP if number % 4 else LOCK, Thread("pool", 100 + number, 100), periods)
    return save("crowd.txt", cpu)


def records(*args):
    """The time, period, thread and innermost two frames of each record of perf-script."""
    pattern = r"^(\S+) .* ([\d.]+): +(\d+) cpu-clock:\n\s+\w+ (\S+) .*\n\s+\w+ (\S+)"
    return re.findall(pattern, report("-f", "perf-script", *args), re.MULTILINE)


def test_a_wait_ends_in_its_state():
    expect(folded(contention()), {
        "holder;entry;work": "100", f"holder;{SLEEP};[blocked]": "1900",
        f"victim;{LOCK};[blocked]": "1500", f"victim;{LOCK};[runnable]": "500"})


def test_the_totals_tell_the_states_apart():
    text = report(contention())
    expect_match(text, r"^105 samples in 2.000 s, 100.0% whole stacks, 0 lost, 0 throttled$")
    expect_match(text, r"^Wall-clock time: 0.100 s running, 0.500 s runnable, 3.400 s blocked$")
    expect_match(text, r"^CPU 0: +5.0% busy")
    off = Cpu(mode="off-cpu").skip("filtered", 50).wait(SLEEP, HOLDER, blocked=40, runnable=2)
    expect_match(report(save("off.txt", off)), r"^Off-CPU time: 0.002 s runnable, 0.040 s blocked$")


def test_waits_do_not_hide_missing_ticks():
    cpu = Cpu(mode="wall").run("entry;work", 10).wait(SLEEP, HOLDER, 5).wait(LOCK, VICTIM, 5)
    cpu.overwrite(0.004, 0.006)
    expect_match(report(save("cut.txt", cpu)), r"^10 samples .* 2 missing$")


def test_lost_waits_are_reported():
    cpu = Cpu(mode="wall").skip("idle", 100).wait(SLEEP, HOLDER, 100)
    cpu.waits_lost = 250
    report("-o", "lost.syscap", save("lost.txt", cpu))
    for path in "lost.txt", "lost.syscap":
        expect_match(report(path), r"^Lost: 0.250 s of waiting found no room")
    cpu = Cpu(mode="wall").skip("idle", 100).wait(SLEEP, HOLDER, 100)
    cpu.mark_gap(0.05, 7)
    expect_match(report(save("gap.txt", cpu)), r"^Lost: shares may be off")


def test_the_table_has_running_and_waiting_time():
    table = {row[-1]: row[:4] for row in rows(report("--table", contention()), "Function")}
    expect(list(table)[:3], ["futex_wait", "nanosleep", "work"])
    expect(table["futex_wait"], ["50.00%", "50.00%", "0.000", "2.000"])
    expect(table["entry"], ["0.00%", "100.00%", "0.100", "3.900"])
    expect(table["[runnable]"], ["0.00%", "12.50%", "0.000", "0.500"])
    expect(rows(report("--group", "thread", "wall.txt"), "Thread"),
           [["50.00%", "0.100", "1.900", "10", "11", "holder"],
            ["50.00%", "0.000", "2.000", "10", "12", "victim"]])
    expect(rows(report("--function", "entry", "wall.txt"), "Callees")[0],
           ["50.00%", "0.000", "2.000", "[kernel]", "futex_wait"])
    expect(rows(report("--group", "file", "wall.txt"), "File")[0],
           ["100.00%", "100.00%", "0.100", "3.900", "[kernel]"])


def test_a_wait_is_charged_to_the_call_that_the_program_made():
    cpu = Cpu(mode="wall").skip("idle", 100)
    for start, path in (0x1000, "/missing/program"), (0x2000, "/missing/libc.so.6"):
        cpu.write(f"sysprof_mapping: space=10 start={start:x} end={start + 0x1000:x} offset=0 "
                  f'dev=0:0 inode=0 flags=0 build_id=- path="{path}"')
    cpu.wait(LOCK, VICTIM, blocked=60, runnable=30, user="2030 2020 1010 2001")
    cpu.wait(SLEEP, HOLDER, blocked=10, user="1040 1010 2001")
    table = rows(report("--table", save("user.txt", cpu)), "Function")
    expect([(row[0], row[-1]) for row in table[:3]], [
        ("60.00%", "libc.so.6+0x20"), ("30.00%", "libc.so.6+0x30"), ("10.00%", "program+0x40")])


def test_a_state_can_be_chosen():
    expect(folded("--state", "running", contention()), {"holder;entry;work": "100"})
    expect(folded("--state", "runnable", "wall.txt"), {f"victim;{LOCK};[runnable]": "500"})
    expect(sum(map(int, folded("--state", "waiting", "wall.txt").values())), 3900)
    refused("not 'asleep'", "--state", "blocked,asleep", "wall.txt")


def test_a_range_of_time_has_its_part_of_each_wait():
    contention()
    report("-o", "wall.syscap", "wall.txt")
    for path in "wall.txt", "wall.syscap":
        expect(folded("--time", "101.2005,101.6005", path), {
            f"holder;{SLEEP};[blocked]": "400", f"victim;{LOCK};[blocked]": "300",
            f"victim;{LOCK};[runnable]": "100"})
    expect_match(report("--time", "101.2005,101.6005", "wall.txt"),
                 r"^Wall-clock time: 0.000 s running, 0.100 s runnable, 0.700 s blocked$")
    parts = collections.Counter()
    for times in ",+0.25", "+0.25,+1", "+1,+1.7333", "+1.7333,":
        parts.update({stack: int(n) for stack, n in folded("--time", times, "wall.txt").items()})
    expect({stack: str(n) for stack, n in parts.items()}, folded("wall.txt"))


def test_a_capture_gives_the_same_reports():
    cpu = Cpu(mode="wall").run("entry;work", 3, weight=2).skip("idle", 50)
    cpu.wait(SLEEP, HOLDER, 20, 3, stop="depth").wait("", VICTIM, runnable=7, stop="none")
    for path in contention(), save("odd.txt", cpu):
        report("-o", "first.syscap", path)
        report("-o", "second.syscap", "first.syscap")
        for form in "text", "folded", "perf-script":
            expect(report("-f", form, "second.syscap"), report("-f", form, path))


def test_a_name_cannot_pass_for_a_state():
    cpu = Cpu().run("work", 1, thread=Thread("[blocked]", 10, 10))
    expect(folded(save("name.txt", cpu)), {r"\x5bblocked];work": "1"})


def test_a_diff_compares_waiting_time():
    for path, periods in ("before.txt", 1000), ("after.txt", 700):
        save(path, Cpu(mode="wall").skip("idle", 1000).wait(LOCK, VICTIM, periods))
    text = report("--diff", "before.txt", "after.txt")
    expect_match(text, r"^Change in wall-clock time: -300.0 ms")
    # One heavy sample on each side, but a measured one: the change is no noise.
    expect_match(text, r"^ +-300.0  +1000.0 +700.0 .* futex_wait$")
    save("cpu.txt", Cpu().run("work", 5))
    expect_match(run("--diff", "cpu.txt", "after.txt").stderr, "the modes differ, cpu and wall")


def test_perf_script_spreads_a_wait_over_its_stretch():
    times = collections.defaultdict(list)
    for thread, time, period, innermost, _ in records(contention()):
        expect(period, "1")
        times[thread, innermost].append(round(float(time) * 1000) - START // 1000)
    expect(times["holder", "[blocked]"], list(range(101, 2001)))
    expect(times["victim", "[blocked]"], list(range(1, 1501)))
    expect(times["victim", "[runnable]"], list(range(1501, 2001)))


def test_idle_threads_are_left_out_of_a_whole_machine():
    cpu = Cpu(mode="wall").run("entry;work", 100, thread=HOLDER)
    for _ in range(2):
        cpu.skip("idle", 100).wait(SLEEP, HOLDER, 100)
        cpu.wait("entry;read;io_schedule", Thread("copy", 50, 50), 100)
        for pid in range(1, 9):
            cpu.wait("entry;poll;schedule", Thread("daemon", pid, pid), 150)
    text = report(save("machine.txt", cpu))
    expect_match(text, r"^Idle: 8 threads slept throughout, for 2.400 s; --idle")
    expect([(row[0], row[-1]) for row in rows(text, "Function")[:3]],
           [("40.00%", "nanosleep"), ("40.00%", "read"), ("20.00%", "work")])
    expect(rows(report("--idle", "machine.txt"), "Function")[0][-1], "poll")
    # A process that is asked for may be deadlocked.
    for pid in "1", "2,3":
        expect(rows(report("--pid", pid, "machine.txt"), "Function")[0][-1], "poll")
    expect(folded("machine.txt")["daemon;entry;poll;schedule;[blocked]"], "2400")


def test_ten_thousand_threads_asleep_for_minutes_make_small_files():
    sleepers(10000, 3, 100000)
    wanted = {f"pool;{LOCK};[blocked]": "750000000", f"pool;{SLEEP};[blocked]": "2250000000"}
    report("-o", "crowd.syscap", "crowd.txt")
    expect(folded("crowd.syscap"), wanted)
    assert os.path.getsize("crowd.syscap") < 45e6
    report("-o", "crowd.html", "crowd.syscap")
    assert os.path.getsize("crowd.html") < 1e6

    text = report("-f", "perf-script", "crowd.syscap")
    expect(set(re.findall(r": +(\d+) cpu-clock:", text)), {"12000"})
    expect([text.count(" futex_wait "), text.count(" nanosleep ")], [62500, 187500])


run_tests(globals())
