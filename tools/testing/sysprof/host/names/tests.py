#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Samples chosen addresses of real programs, and compares their names with binutils'."""
import http.server
import os
import re
import shutil
import struct
import subprocess
import threading
from functools import partial
from pathlib import Path
from unittest import mock

from madeup import expect, expect_match, run, run_tests

GO = os.environ.get("GO", "/usr/lib/go/bin/go")
LOADED_AT = 0x10000000
PID = 4999999


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def sample(mapping, addresses, machine="x86_64", release="0", big_endian=0, stop="root"):
    """The name that the tool gives to each address, and its messages."""
    lines = [f'sysprof_kernel: version=2 word=8 big_endian={big_endian} stext=0 '
             f'machine="{machine}" release="{release}" build_id=-',
             f'sysprof_thread: tid={PID} tgid={PID} ns_tgid={PID} cgroup=1 comm="a"',
             'sysprof_space: space=1 mnt_ns=1 uid=0 cgroup=1 cgroup_path="/" root=""',
             f"sysprof_mapping: space=1 {mapping}",
             *(f"sysprof_sample: context=task space=1 kernel=none [] user={stop} [{address:x}]"
               for address in addresses)]
    Path("trace").write_text("".join(f"a-{PID} [000] 1.{number:06}: {line}\n"
                                     for number, line in enumerate(lines)))
    return names_in("trace")


def names_in(path, *options):
    result = run("-f", "perf-script", *options, path)
    expect(result.returncode, 0)
    return re.findall(r"^\t *\w+ (.*?)(?:\+0x0)? \(\S*\)$", result.stdout, re.M), result.stderr


def sample_program(path, addresses, layout=None, inode=None, segment=0, **kernel):
    """The addresses are as linked. The program is mapped as the file layout says."""
    headers = output("readelf", "-hlnW", layout or path)
    offset, start, size = (int(each, 16) for each in re.findall(
        r"LOAD +(\w+) (\w+) \w+ \w+ (\w+) R E", headers)[segment])
    lead, build_id = start % 4096, re.search(r"Build ID: (\w+)", headers)
    end = LOADED_AT + (lead + size + 4095) // 4096 * 4096
    dev = os.stat(".").st_dev
    return sample(f"start={LOADED_AT:x} end={end:x} offset={offset - lead:x} "
                  f"dev={os.major(dev)}:{os.minor(dev)} inode={inode or 0} flags=0 "
                  f'build_id={build_id[1] if build_id else "-"} path="{Path(path).absolute()}"',
                  [LOADED_AT + lead + address - start for address in addresses],
                  machine="mips64" if "MIPS" in headers else "x86_64",
                  big_endian=int("big endian" in headers), **kernel)


def build_go(arch, *flags):
    """Makes "full" and "stripped", and returns the address and size of each function."""
    Path("main.go").write_text("package main\n\nfunc main() { println(1) }\n")
    for name, strip in (("full", ""), ("stripped", "-s -w")):
        output(GO, "build", "-o", name, *flags, f"-ldflags={strip}", "main.go",
               env={**os.environ, "GOARCH": arch, "GO111MODULE": "off", "CGO_ENABLED": "0"})
    found = re.findall(r"^ *(\w+) +(\d+) [Tt] ((?:main|runtime)\.\w+)(?:\.abi0)?$",
                       output(GO, "tool", "nm", "-size", "full"), re.M)
    return [(int(start, 16), int(size), name) for start, size, name in found
            if int(size) and name not in ("runtime.text", "runtime.etext")]


def expect_go_names(functions):
    assert len(functions) > 500
    for inside in (lambda size: 0, lambda size: size - 1):
        names, _ = sample_program("stripped", [at + inside(size) for at, size, _ in functions])
        expect(names, [name for _, _, name in functions])


def patch(path, offset, new):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(new)


def test_stripped_go_is_named_in_each_word_size_and_byte_order():
    for arch in ("amd64", "mipsle", "mips64"):
        expect_go_names(build_go(arch))


def test_stripped_go_is_named_when_position_independent():
    expect_go_names(build_go("amd64", "-buildmode=pie"))


def test_stripped_go_is_named_with_later_headers_and_with_no_sections():
    functions = build_go("amd64")
    table = int(re.search(r"\.gopclntab +\w+ +\w+ (\w+)", output("readelf", "-SW", "stripped"))[1],
                16)
    # Go 1.20 changed the magic, and 1.26 leaves out the start of the code.
    patch("stripped", table, b"\xf1")
    patch("stripped", table + 24, bytes(8))
    expect_go_names(functions)
    patch("stripped", 40, bytes(8))
    patch("stripped", 60, bytes(4))
    expect_go_names(functions)


CALLER = """
#include <stdio.h>
#include <stdlib.h>
void _ZN4shop4openEi(int);
static int chosen(void) { return 1; }
static void *choose(void) { return chosen; }
#ifdef __x86_64__
int fastest(void) __attribute__((ifunc("choose")));
#else
#define fastest chosen
#endif
int main(int argc, char **argv)
{
    void *volatile taken = getenv;
    _ZN4shop4openEi(argc);
    return puts(getenv(*argv)) + rand() + fastest();
}
"""


def build_caller(compiler, *flags):
    output(compiler, "-shared", "-o", "libshop.so", "-xc", "-",
           input="void _ZN4shop4openEi(int n) {}")
    output(compiler, "-O2", *flags, "-o", "program", "-xc", "-", "-L.", "-lshop", input=CALLER)


def expect_stubs(objdump, least):
    stubs = re.findall(r"^(\w+) <(.*@plt)>:", output(objdump, "-dC", "program"), re.M)
    assert len(stubs) >= least, stubs
    for inside in (0, 4):
        names, _ = sample_program("program", [int(at, 16) + inside for at, _ in stubs])
        expect(names, [re.sub(r"\*ABS\*\+\w+", "fastest", name) for _, name in stubs])


def test_x86_stubs_have_objdumps_names():
    for flags in ([], ["-no-pie"], ["-Wl,-z,now"], ["-fcf-protection", "-Wl,-z,ibtplt"],
                  ["-fuse-ld=lld"]):
        build_caller("gcc", *flags)
        expect_stubs("objdump", 4)


def test_mips_stubs_have_objdumps_names():
    for cross in ("mips-linux-gnu-", "mipsel-linux-gnu-"):
        build_caller(cross + "gcc", "-fno-pic", "-mplt", "-no-pie")
        expect_stubs(cross + "objdump", 4)


def test_mips_lazy_stubs_have_the_names_in_the_got():
    for cross in ("mips-linux-gnu-", "mips64el-linux-gnuabi64-"):
        build_caller(cross + "gcc")
        stubs = re.findall(r"\(gp\) 0*([1-9a-f]\w*) \w+ FUNC +UND ([a-z]+)",
                           output("readelf", "-AW", "program"))
        assert len(stubs) >= 2, stubs
        names, _ = sample_program("program", [int(at, 16) + 4 for at, _ in stubs])
        expect(names, [f"{name}@plt" for _, name in stubs])


def build_library(path, function, *flags):
    """Returns the function's address."""
    output("gcc", "-O2", "-g", "-shared", *flags, "-o", path, "-xc", "-",
           input=f"int {function}(int n) {{ return n * 3; }}")
    return int(re.search(rf"(\w+) T {function}", output("nm", path))[1], 16)


def test_a_library_with_no_build_id_never_gets_its_replacements_names():
    address = build_library("lib.so", "version_one", "-Wl,--build-id=none")
    expect(build_library("new.so", "version_two", "-Wl,--build-id=none"), address)
    traced = dict(inode=os.stat("lib.so").st_ino, release=os.uname().release)
    expect(sample_program("lib.so", [address], **traced)[0], ["version_one"])
    expect(run("-o", "saved.syscap", "trace").returncode, 0)
    os.replace("new.so", "lib.so")
    names, messages = sample_program("lib.so", [address], **traced)
    expect(names, [f"lib.so+{address:#x}"])
    expect_match(messages, "lib.so: it has no build ID, and was replaced")
    expect(names_in("saved.syscap", "--inline")[0], ["version_one"])


def test_debuginfods_debug_file_serves_without_the_executable():
    address = build_library("lib.so", "only_in_the_debug_file")
    build_id = re.search(r"Build ID: (\w+)", output("readelf", "-n", "lib.so"))[1]
    os.makedirs(f"server/buildid/{build_id}")
    output("objcopy", "--only-keep-debug", "lib.so", f"server/buildid/{build_id}/debuginfo")
    asked = []

    class Files(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(os.path.basename(self.path))

    with http.server.HTTPServer(("127.0.0.1", 0), partial(Files, directory="server")) as server, \
            mock.patch.dict(os.environ, DEBUGINFOD_URLS=f"http://127.0.0.1:{server.server_port}",
                            DEBUGINFOD_CACHE_PATH=f"{os.getcwd()}/cache", no_proxy="*"):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        names, _ = sample_program("gone.so", [address], "lib.so")
        server.shutdown()
    expect(names, ["only_in_the_debug_file"])
    expect((asked[0], asked[-1]), ("executable", "debuginfo"))


def test_two_code_segments_of_one_size_are_told_apart():
    output("gcc", "-shared", "-nostdlib", "-Wl,--build-id,--section-start=moved=0x400000", "-o",
           "lib.so", "-xc", "-", input='void stays(void) {}\n'
           '__attribute__((section("moved"))) void is_moved(void) {}')
    for segment, name in enumerate(("stays", "is_moved")):
        address = int(re.search(rf"(\w+) T {name}", output("nm", "lib.so"))[1], 16)
        expect(sample_program("lib.so", [address], segment=segment)[0], [name])


ANONYMOUS = 'start=1000 end=f0000000 offset=0 dev=0:0 inode=0 flags=0 build_id=- path=""'


def test_the_jvms_flag_is_named_only_for_stacks_cut_in_generated_code():
    in_file = ANONYMOUS.replace('path=""', 'path="/lib.so"')
    for mapping, stop, named in ((ANONYMOUS, "no_rule", True), (ANONYMOUS, "root", False),
                                 (ANONYMOUS, "depth", False), (in_file, "no_rule", False)):
        sample(mapping, [0x1000] * 20, stop=stop)
        expect("-XX:+PreserveFramePointer" in run("trace").stdout, named)


def sample_generated(name, contents, addresses):
    shutil.rmtree("root", ignore_errors=True)
    os.makedirs("root/tmp")
    Path("root/tmp", name).write_bytes(contents)
    sample(ANONYMOUS, addresses)
    return names_in("trace", "--sysroot", "root")


def test_a_saved_map_says_where_it_cannot_tell():
    lines = (b"1000 10 old\n1000 10 new\n2040 20 inside\n2000 800 around\n3000 10 twice\n"
             b"3000 10 twice\n4000 8 a\n4000 8 b\n4000 8 c\nnoise\n0x5000 0x10 no newline")
    names, _ = sample_generated(f"perf-{PID}.map", lines,
                                [0x1000, 0x1010, 0x2000, 0x2050, 0x27ff, 0x3000, 0x4000, 0x5000])
    expect(names, ["[ambiguous: new | old]", "0x1010", "around", "[ambiguous: around | inside]",
                   "around", "twice", "[ambiguous: a | b | ...]", "no newline"])


def test_a_long_map_is_read_whole():
    lines = "".join(f"{0x1000 + 48 * n:x} 30 f{n}\n" for n in range(200_000)).encode()
    chosen = range(0, 200_000, 997)
    names, _ = sample_generated(f"perf-{PID}.map", lines, [0x1000 + 48 * n + 47 for n in chosen])
    expect(names, [f"f{n}" for n in chosen])


def test_a_jitdump_is_read_in_either_byte_order_up_to_its_damage():
    for order in "<>":
        def record(kind, form, *fields):
            body = struct.pack(f"{order}2I{form}", PID, PID, *fields)
            return struct.pack(f"{order}2IQ", kind, 16 + len(body), 1) + body

        dump = (struct.pack(f"{order}6I2Q", 0x4a695444, 1, 40, 62, 0, PID, 1, 0) +
                record(2, "Q", 0) + record(0, "4Q6s16x", 0x1000, 0x1000, 16, 7, b"first") +
                record(1, "5Q", 0x2000, 0x1000, 0x2000, 16, 7) + bytes(16))
        names, messages = sample_generated(f"jit-{PID}.dump", dump, [0x100f, 0x1010, 0x2000])
        expect(names, ["first", "0x1010", "first"])
        expect_match(messages, "dump is damaged")


os.environ.pop("DEBUGINFOD_URLS", None)
run_tests(globals())
