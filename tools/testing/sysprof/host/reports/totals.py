#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Samples count for their time, and the totals account for the rest."""
from madeup import Cpu, Thread, expect, expect_match, folded, report, rows, run_tests, save


def test_a_sample_counts_for_its_weight():
    save("t", Cpu().run("main;flat", 600).run("main;deep", 100, weight=6))
    expect(folded("t"), {"program;main;deep": "600", "program;main;flat": "600"})
    text = report("t")
    expect_match(text, r"^700 samples in 1\.200 s, 100\.0% whole stacks, 0 lost, 500 throttled$")
    expect_match(text, r"^CPU time: 1\.200 s sampled$")
    expect(rows(text, "Function")[0], ["50.00%", "50.00%", "600", "[kernel]", "deep"])
    expect_match(text, r"^ 50\.00%  50\.00% +deep \[k\]$")


def test_a_classic_sample_has_the_weight_of_its_context():
    save("t", Cpu().run("a;b", 10, weight=7, classic=True).run("a;b", 5, classic=True))
    expect(list(folded("t").values()), ["75"])


def test_the_tracers_own_work_is_a_thread_and_no_sample():
    forger = Thread("[sysprof]", 11, 11)
    save("t", Cpu().run("main", 89).overhead(4).overhead(6).run("main", 1, thread=forger))
    expect(folded("t"), {"program;main": "89", "[sysprof]": "10", r"\x5bsysprof];main": "1"})
    text = report("t")
    expect_match(text, r"^90 samples in 0\.100 s, 100\.0% whole stacks, 0 lost, 0 throttled$")
    expect_match(text, r"^CPU time: 0\.090 s sampled, and 0\.010 s in the tracer's own work$")
    expect_match(text, r"^ 10\.00%  10\.00% +10  - +\[sysprof\]$")
    expect(folded("-p", "10", "t"), {"program;main": "89"})


def test_files_with_different_periods_are_weighed_by_time():
    save("slow", Cpu(period=1000).run("slow", 200))
    save("fast", Cpu(period=250).run("fast", 800, thread=Thread("other", 11, 11)))
    expect(folded("slow", "fast"), {"other;fast": "800", "program;slow": "800"})
    expect(folded("--comm", "program", "slow", "fast"), {"program;slow": "800"})
    expect_match(report("slow", "fast"), "^Period: 250 to 1000 us")


def test_a_guests_own_recording_is_weighed_by_time_too():
    host = Cpu().run("host", 100)
    host.write("sysprof_sample: context=guest space=0 weight=100 vm=10 vcpu=0 root=1000 "
               "kernel=none [] user=root [401000]", 10)
    save("host", host)
    save("guest", Cpu(period=500).run("work", 45, weight=4).overhead(20))
    expect(folded("host")["program;[vm 10];[vcpu 0];0x401000"], "100")
    expect(folded("host", "10=guest"),
           {"program;host": "200", "program;[vm 10];[vcpu 0];program;work": "180",
            "[sysprof]": "20"})


def test_a_period_holds_from_its_entry_on():
    cpu = Cpu(period=100)
    for period, name in (2000, "slow"), (500, "fast"):
        cpu.period = period
        cpu.write_counts()
        cpu.run(name, 10)
    expect(folded(save("t", cpu)), {"program;fast": "10", "program;slow": "40"})


def test_the_oldest_samples_of_a_wrapped_buffer_have_their_own_cpus_period():
    fast, slow = Cpu(0, period=500).run("fast", 4000), Cpu(1, period=2000).run("slow", 1000)
    save("t", fast, slow, overwritten=slow.overwrite(-1, 1.5))
    expect(folded("t"), {"program;fast": "4000", "program;slow": "1000"})


def test_a_gap_is_counted_in_samples():
    cpu = Cpu().run("a;b;c;d;e;f", 3000, classic=True).skip("lost", 7)
    cpu.mark_gap(1.2, cpu.overwrite(1.2, 1.5))
    text = report(save("t", cpu))
    expect_match(text, "^2700 samples in .*, 307 lost, 0 throttled$")
    expect_match(text, "^Lost: .*buffer_size_kb")
    expect_match(report("--time", "100,100.9", "t"), ", 0 lost")
    expect_match(report("--time", "101,102", "t"), ", 300 lost")


def test_a_gap_that_no_counts_follow_is_not_hidden():
    cpu = Cpu().run("a", 10)
    cpu.mark_gap(5, 9000)
    expect_match(report(save("t", cpu)), ", 1 lost")


def test_samples_that_are_gone_with_no_mark_are_missing():
    cpu = Cpu().run("a", 900)
    cpu.overwrite(0.2, 0.5)
    expect_match(report(save("t", cpu)), "^600 samples .* 0 lost, 0 throttled, 300 missing$")


def test_a_cleared_buffer_has_lost_nothing():
    cpu = Cpu().run("a", 1000)
    cpu.lines.clear()
    text = report(save("t", cpu.run("a", 500)))
    expect_match(text, r"^500 samples in 0\.500 s, .* 0 lost, 0 throttled$")
    assert "Wrapped" not in text


def wrapped_cpus():
    """Of ten seconds, all three have the last 1.5."""
    first = Cpu(0).skip("idle", 5000).run("a;b;c", 5000, classic=True)
    second = Cpu(1).run("a;b;c", 8000, classic=True).skip("idle", 2000)
    third = Cpu(2).run("a;b;c", 100, classic=True).skip("idle", 9900)
    return (first, second, third), (first.overwrite(-1, 8.5), second.overwrite(-1, 7.5))


def expect_wrapped(text):
    expect_match(text, r"^2100 samples in 1\.499 s, 100\.0% whole stacks, 11000 lost, 0 throttled$")
    expect_match(text, r"^Trace clock: 108\.501000 to 110\.000000 s$")
    expect_match(text, r"^CPU 0: 100\.0% busy.*\nCPU 1:   0\.0% busy.*\nCPU 2:   0\.0% busy")
    expect_match(text, r"^Wrapped: about 600 samples .* --time 108\.501000, leaves them out$")


def test_a_wrapped_buffer_covers_what_all_its_cpus_do():
    cpus, entries = wrapped_cpus()
    expect_wrapped(report(save("t", *cpus, overwritten=sum(entries))))
    text = report("--time", "108.501,", "t")
    expect_match(text, r"^1500 samples in 1\.499 s, .* 0 lost")
    assert "Wrapped" not in text


def test_so_does_a_pipe_that_was_opened_late():
    cpus, entries = wrapped_cpus()
    cpus[0].mark_gap(0, entries[0])
    cpus[1].mark_gap(0, entries[1])
    expect_wrapped(report(save("t", *cpus)))


def test_a_capture_keeps_weights_and_totals():
    cpus, entries = wrapped_cpus()
    cpus[2].run("heavy", 10, weight=9).overhead(3).skip("missed", 5)
    save("t", *cpus, overwritten=sum(entries))
    report("-q", "-o", "t.syscap", "t")
    expect(report("t.syscap"), report("t"))


def test_a_range_of_time_has_its_own_duration_and_load():
    save("t", Cpu().skip("idle", 2300).run("a", 200, weight=2).skip("idle", 7300))
    text = report("--time", "102.2005,103.0005", "t")
    expect_match(text, r"^200 samples in 0\.800 s, 100\.0% whole stacks, 0 lost, 200 throttled$")
    expect_match(text, r"^Trace clock: 102\.200500 to 103\.000500 s$")
    # Half a tick at each end is rounded.
    expect_match(text, r"^CPU 0:  (49\.9|50\.0|50\.1)% busy")
    expect_match(report("--time", "105,", "t"), r"^0 samples in 5\.000 s(.*\n)*CPU 0:   0\.0% busy")
    expect_match(report("--time", "+0,+0.1", "t", "t"),
                 r"^100 samples in 0\.200 s(.*\n)*CPU 0: 100\.0% busy")
    expect_match(report("--time", "500,", "t"), r"^0 samples in 0\.000 s")


def test_missed_ticks_are_shown():
    expect_match(report(save("t", Cpu().run("a", 500).skip("missed", 500))),
                 r"^Ticks: 500 missed, 50\.0% of all, or 0\.500 s\n  Interrupts were off")
    assert "missed" not in report(save("t", Cpu().run("a", 500)))


def test_many_cut_stacks_come_with_reasons_and_remedies():
    save("t", Cpu().run("a", 60).run("a", 10, stop="depth").run("a", 30, stop="no_rule"))
    expect_match(report("t"),
                 r"^Cut stacks: 40.*\n +30\.0% no_rule: .*unwind.*\n +10\.0% depth: .*--depth")
    assert "Cut" not in report(save("t", Cpu().run("a", 99).run("a", 1, stop="depth")))


run_tests(globals())
