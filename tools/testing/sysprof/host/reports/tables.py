#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""The text report says whose the time is, in a size that one can read."""
import os
import subprocess

from madeup import Cpu, Thread, expect, expect_match, refused, report, rows, run_tests, save


def machine():
    """The server's main thread hardly runs, and two processes have one name."""
    return save("t", Cpu()
                .run("main", 10, thread=Thread("server", 20, 20, "/web"))
                .run("main;serve;crypt@ssl", 300, thread=Thread("worker", 21, 20, "/web"))
                .run("main;serve", 190, thread=Thread("worker", 22, 20, "/web"))
                .run("main;crypt@ssl;copy", 350, thread=Thread("cc", 30, 30, "/build"))
                .run("main;parse", 150, thread=Thread("cc", 31, 31, "/build")))


def test_a_report_of_a_machine_begins_with_its_processes():
    text = report(machine())
    expect(rows(text, "Process"), [["50.00%", "500", "0.500", "20", "server"],
                                   ["35.00%", "350", "0.350", "30", "cc"],
                                   ["15.00%", "150", "0.150", "31", "cc"]])
    assert text.index("Process") < text.index("Function") < text.index("Call tree")
    assert "Process" not in report("--table", "t")
    assert "Process" not in report(save("t", Cpu().run("main", 10).skip("filtered", 5)))


def test_one_pid_on_two_machines_is_two_processes():
    save("a", Cpu().run("main", 30, thread=Thread("nginx", 7, 7)))
    save("b", Cpu().run("main", 10, thread=Thread("redis", 7, 7)))
    expect([row[1::3] for row in rows(report("-g", "process", "a", "b", "a"), "Process")],
           [["60", "nginx"], ["10", "redis"]])


def test_rows_can_be_threads_cgroups_and_files():
    machine()
    expect([[row[1]] + row[3:] for row in rows(report("-g", "thread", "t"), "Thread")],
           [["350", "30", "30", "cc"], ["300", "20", "21", "worker"], ["190", "20", "22", "worker"],
            ["150", "31", "31", "cc"], ["10", "20", "20", "server"]])
    expect(rows(report("-g", "cgroup", "t"), "Cgroup"),
           [["50.00%", "500", "0.500", "/build"], ["50.00%", "500", "0.500", "/web"]])
    expect(rows(report("-g", "file", "t"), "File"),
           [["70.00%", "100.00%", "700", "[kernel]"], ["30.00%", "65.00%", "300", "[ssl]"]])
    for key in "process", "thread", "cgroup", "file":
        expect(report("--sort", key, "t"), report("--group", key, "t"))


def test_keys_combine_and_sorting_keeps_their_rows_together():
    def busy(*args):
        table = rows(report("-g", "process,function", *args, machine()), "Function")
        return [(row[2], row[3], row[-1]) for row in table if row[2] != "0"]

    expect(busy(), [("350", "30", "copy"), ("300", "20", "crypt"), ("190", "20", "serve"),
                    ("150", "31", "parse"), ("10", "20", "main")])
    expect([row[0] for row in busy("-s", "process")], ["300", "190", "10", "350", "150"])
    expect([row[2] for row in busy("-s", "process,total")],
           ["main", "serve", "crypt", "copy", "parse"])


def test_a_function_has_its_total_time_and_all_its_callers_and_callees():
    save("t", Cpu().run("main;a;alloc", 17).run("main;a;alloc;grow;zero", 40)
         .run("main;b;alloc;lock", 23).run("main;rare;alloc;unlock", 1).run("main;a", 919))
    text = report("--function", "alloc", "t")
    expect(rows(text, "Function"), [["1.70%", "8.10%", "17", "[kernel]", "alloc"]])
    expect_match(text, r"^Total: 81 samples, 0\.081 s$")
    expect([row[1::3] for row in rows(text, "Callers")], [["57", "a"], ["23", "b"], ["1", "rare"]])
    expect([row[1::3] for row in rows(text, "Callees")],
           [["40", "grow"], ["23", "lock"], ["1", "unlock"]])
    expect_match(report("--function", "alloc", "--callees-first", "t"),
                 r"^  8\.10%  alloc \[k\]\n  5\.70%    a \[k\]\n  5\.70%      main")
    expect_match(report("--function", "al*", "--tree", "t"),
                 r"^  8\.10%   1\.70%  alloc \[k\]\n  4\.00%   0\.00%    grow")


def test_recursion_counts_once():
    save("t", Cpu().run("main;f;g;f;g;f;leaf", 10).run("main;f", 5))
    text = report("--function", "f", "t")
    expect_match(text, "^Total: 15 samples")
    expect([row[1::3] for row in rows(text, "Callers")], [["15", "main"], ["10", "g"]])
    expect([row[1::3] for row in rows(text, "Callees")], [["10", "leaf"], ["10", "g"]])


def test_a_piped_report_is_short_until_more_is_asked_for():
    cpu = Cpu().run(";".join(f"deep{i}" for i in range(400)) + ";hot", 300)
    for i in range(100):
        cpu.run(";".join(f"f{i}_{j}" for j in range(12)), 7, thread=Thread("job", 50 + i, 50 + i))
    text = report(save("t", cpu))
    assert len(text.splitlines()) < 160, text
    expect_match(text, r"^ 30\.00%  30\.00% +hot \[k\]$")
    expect(len(rows(report("--table", "t"), "Function")), 1601)
    expect(len(rows(report("-n", "0", "t"), "Process")), 101)
    expect(len(rows(report("--tree", "t"), "down to 0.5%")), 1603)


def test_long_names_are_short_in_text_unless_asked_for():
    library = os.path.join(os.environ["O"], "mangled.so")
    address = int(subprocess.check_output(["nm", "-D", library]).split()[0], 16)
    cpu = Cpu().run("main", 1)
    cpu.write("sysprof_mapping: space=10 start=401000 end=402000 offset=1000 dev=8:1 inode=1 "
              f'flags=0 build_id=0123456789abcdef path="{library}"')
    cpu.write("sysprof_sample: context=task space=10 kernel=none [] "
              f"user=root [{0x400000 + address:x}]", 10)
    save("t", cpu)
    expect(report("t").count("  std::vector<...>::push_back(...)\n"), 2)
    for args in ["--full-names"], ["-f", "folded"]:
        expect_match(report(*args, "t"), r"vector<std::__cxx11::basic_string<char, .* const&\)")
    for name in "std::vector<...>::push_back(...)", "std::vector::push_back", "*push_back*":
        expect_match(report("--function", name, "t"), "^Total: 1 sample")


def test_what_cannot_be_shown_is_refused():
    machine()
    refused("not 'user'", "--group", "process,user", "t")
    refused("not ''", "--sort", "total,", "t")
    refused("needs --diff", "--sort", "grew", "t")
    refused("needs --diff", "--shares", "t")
    refused("is for text", "--group", "file", "-f", "folded", "t")
    refused("cannot be grouped", "--function", "main", "--group", "process", "t")
    refused("function named 'absent'", "--function", "absent", "t")


run_tests(globals())
