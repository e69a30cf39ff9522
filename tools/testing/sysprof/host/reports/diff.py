#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""A diff compares time, and puts real changes before sampling noise."""
from madeup import Cpu, Thread, expect, expect_match, folded, report, rows, run_tests, save


def profile(path, period=1000, weight=1, **milliseconds):
    cpu = Cpu(period=period)
    for name, time in milliseconds.items():
        cpu.run(name, time * 1000 // period // weight, weight=weight)
    save(path, cpu)


def changes(*args):
    table = rows(report("--diff", *args, "before", "after"), "Function")
    return [(row[-1], row[0]) for row in table]


def test_code_that_did_not_change_shows_no_change():
    profile("before", a=400, b=400)
    profile("after", a=100, b=400)
    expect(changes(), [("a", "-300.0"), ("b", "+0.0")])
    expect_match(report("--diff", "before", "after"), r"-300\.0 ms, from 800\.0 to 500\.0$")
    expect(dict(changes("--shares")), {"a": "-30.00%", "b": "+30.00%"})


def test_a_program_that_is_twice_as_fast_shows_it():
    profile("before", a=600, b=200)
    profile("after", a=300, b=100)
    expect(changes(), [("a", "-300.0"), ("b", "-100.0")])
    expect(changes("--shares"), [("a", "+0.00%"), ("b", "+0.00%")])
    expect(folded("--diff", "before", "after"), {"program;a": "600 300", "program;b": "200 100"})
    expect(folded("--diff", "--shares", "before", "after"),
           {"program;a": "300 300", "program;b": "100 100"})


def test_the_period_changes_nothing():
    profile("before", period=2000, a=400)
    profile("after", period=250, a=400)
    expect(changes(), [("a", "+0.0")])
    expect(folded("--diff", "before", "after"), {"program;a": "1600 1600"})


def test_real_changes_come_before_larger_noise():
    profile("before", big=5000, huge=6000, gone=40, slower=100)
    profile("after", big=5150, huge=5900, new=30, slower=200)
    expect(changes(), [("slower", "+100.0"), ("gone", "-40.0"), ("new", "+30.0"),
                       ("big", "+150.0~"), ("huge", "-100.0~")])
    grew = ["slower", "new", "big", "huge", "gone"]
    expect([name for name, _ in changes("--sort", "grew")], grew)
    expect([name for name, _ in changes("--sort", "shrank")], grew[::-1])


def test_heavy_samples_are_noisier():
    for weight, change in (1, "+100.0"), (50, "+100.0~"):
        profile("before", weight=weight, a=100)
        profile("after", weight=weight, a=200)
        expect(changes(), [("a", change)])


def test_a_caller_that_changed_comes_before_noise():
    save("before", Cpu().run("phase_a;spin", 400).run("phase_b;spin", 400).run("other", 20))
    save("after", Cpu().run("phase_a;spin", 100).run("phase_b;spin", 400).run("other", 25))
    expect([name for name, _ in changes()], ["spin", "phase_a", "other", "phase_b"])
    callers = rows(report("--diff", "--function", "spin", "before", "after"), "Callers")
    expect([(row[-1], row[0]) for row in callers], [("phase_a", "-300.0"), ("phase_b", "+0.0")])


def test_processes_are_matched_by_name():
    save("before", Cpu().run("a", 100, thread=Thread("cc", 5, 5)))
    save("after", Cpu().run("a", 150, thread=Thread("cc", 8, 8))
         .run("a", 150, thread=Thread("cc", 9, 9)).run("a", 50, thread=Thread("ld", 5, 5)))
    expect(rows(report("--diff", "-g", "process", "before", "after"), "Process"),
           [["+200.0", "100.0", "300.0", "cc"], ["+50.0", "0.0", "50.0", "ld"]])


def test_a_function_is_matched_by_name_wherever_it_is():
    save("before", Cpu().run("moved@old", 50).run("init@one", 10).run("init@two", 10))
    save("after", Cpu().run("moved@new", 50))
    expect([row[6:] for row in rows(report("--diff", "before", "after"), "Function")],
           [["[several", "files]", "init"], ["[old]", "moved"]])


def test_a_side_may_be_empty():
    profile("before")
    profile("after", a=100)
    expect(changes(), [("a", "+100.0")])
    expect(changes("--shares")[0][0], "a")


run_tests(globals())
