# SPDX-License-Identifier: GPL-2.0
"""The table's rows: what each runs, and the chains of calls that are true by construction.

chains.py describes the notation.
"""
from dataclasses import dataclass


@dataclass
class Row:
    programs: str           # built by programs/Makefile
    own: str                # matches the functions that may stand only where a chain names them
    chains: list
    command: str = ""       # takes milliseconds; by default each program runs in turn
    cross: bool = False     # it is built for arm64 and MIPS too
    quick: bool = False     # it is a part of "make test"
    has_map: bool = False       # the recorder must watch its JIT's perf map
    may_be_cut: bool = False    # its generated code keeps no frame pointer
    cut_on: str = ""            # a target whose C library loses a return address in this row
    disassemble: bool = False   # each call is also looked for in the program's code


LIBC = r"libc\.so(\.6)?\+0x.*"
MAIN = rf"__?start|java\+0x.* __libc_start_main.* {LIBC}|__libc_start_call_main"
THREAD = rf"{LIBC}|_*clone3?|__thread_start {LIBC}|start_thread"
LOADER = r"ld[-.].*\+0x.*|_dl_start_user|__?start ld[-.].*\+0x.*|_dl_.* ..."
CLOCK = "clock|.*@plt ..."
# Before main() and after it.
STARTING = "_init|__libc_csu_init|frame_dummy|_GLOBAL.*|.*atexit|_dl_.*"
GLIBC = [LOADER, f"{MAIN} exit ...", f"__?start __libc_start_main.* {STARTING} ..."]

CHAIN = dict(own="main|outer|middle|inner|leaf", chains=[
    *GLIBC,
    f"{MAIN} > main outer middle inner leaf",
    f"{MAIN} > main outer {CLOCK}",
    f"{MAIN} > main .*(mem|map|protect|.*strtol.*|cache|@plt|_dl_|ld[-.]).* ...",
])

MUSL_MAIN = rf"[__?start] [_start_c] [__libc_start_main] {LIBC}|libc_start_main_stage2"
MUSL_THREAD = rf"[{LIBC}|__clone] {LIBC}|start"
MUSL_JOB = "job ... compare"

FIBER = rf"[{LIBC}|__start_context|makecontext|make_fcontext] [.*fiber_entry.*]"
SWITCH = "_*swapcontext|jump_fcontext|.*@plt|_dl_.*|ld[-.].* ..."

GO_MAIN = r"runtime\.goexit runtime\.main > main\.main"
GO_RUNTIME = [
    r"runtime\.goexit runtime\.(main|goexit1|gcBgMark.*|gcenable.*|init.*|runfinq|forcegc.*) ...",
    r"[_rt0_.*] runtime\.rt0_go ...",
    r"[runtime\.clone] runtime\.mstart ...",
    # The scheduler, which runs for no goroutine. Go's own tracebacks begin here too.
    r"runtime\.mcall ...",
    r"runtime\.morestack runtime\.newstack runtime\.(gopreempt_m|goschedImpl|preemptPark) ...",
]


def java(flags, **more):
    def method(name):
        # Code that has been freed is not in the map.
        return rf".*Work\.{name}\(.*|Interpreter|0x.*"

    return Row("Work.class", r".*Work\.\w+\(.*", [
        *GLIBC, f"{MAIN} ...", f"{THREAD} ...",
        f"{THREAD} ... libjvm.*|JavaCalls::call_helper.* > call_stub|StubRoutines.* " +
        " ".join(map(method, ("main", "outer", "middle", "leaf"))) + " ...",
        *(f"{THREAD} ... > call_stub|StubRoutines.* " +
          " ".join(map(method, ("main", "outer", "middle")[:depth])) + " ..."
          for depth in (1, 2, 3)),
    ], f"java {flags} -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:-UsePerfData "
       "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Work::* Work", has_map=True,
        **more)


def javascript(*names):
    return " ".join(rf"\w+:\W?{name}\s.*work\.js.*" for name in names)


ROWS = {
    "go": Row("go", r"main\..*", [
        *GO_RUNTIME,
        rf"{GO_MAIN} ...",
        rf"{GO_MAIN} main\.outer ...",
        rf"{GO_MAIN} main\.outer main\.\w+Job ...",
        rf"{GO_MAIN} main\.outer main\.plainJob main\.middle [main\.leaf] ...",
        r"runtime\.goexit > main\.\w+Goroutine [main\.largeFrame] [main\.leaf] ...",
    ], cross=True, quick=True, disassemble=True),
    "cgo": Row("cgo", r"main\..*|c_outer|c_leaf", [
        *GO_RUNTIME, *GLIBC,
        rf"[{LIBC}|_*clone3?] [{LIBC}|start_thread] [threadentry] [crosscall.*] "
        r"runtime\.mstart ...",
        f"{THREAD} threadentry ...",
        rf"{MAIN} main runtime\.rt0_go ...",
        rf"{GO_MAIN} [main\.outer] [main\._Cfunc_c_outer] ...",
        *(rf"{GO_MAIN} main\.outer main\._Cfunc_c_outer runtime\.cgocall runtime\.asmcgocall "
          rf"[_cgo_.*] c_outer {rest} ..." for rest in (
              "[c_leaf]",
              r"callback crosscall2 runtime\.cgocallback ... _cgoexp_.* [main\.callback] "
              r"[main\.leaf]")),
    ], cross=True, quick=True, disassemble=True),
    "java-fp": java("-XX:+PreserveFramePointer"),
    "java": java("", may_be_cut=True),
    "node": Row("work.js", r"\w+:\W?(main|outer|middle|leaf)\s.*work\.js.*", [
        *GLIBC, f"{THREAD} ...",
        *(f"{MAIN} ... > {javascript(*('main', 'outer', 'middle', 'leaf')[:depth])} ..."
          for depth in (1, 2, 3, 4)),
    ], "node --perf-basic-prof --interpreted-frames-native-stack --no-turbo-inlining "
       "--no-logfile-per-isolate --logfile=/tmp/v8.log work.js", has_map=True),
    "luajit": Row("luajit", "main|outer|middle", [
        *GLIBC,
        f"{MAIN} > main luaL_.*|.*strtol.*|{LIBC}|libluajit.*|.*@plt|_dl_.*|ld[-.].* ...",
        f"{MAIN} > main outer {CLOCK}",
        f"{MAIN} > main outer middle lua_pcall|lua_pushvalue|.*@plt ...",
    ], may_be_cut=True),
    "rust": Row("rust", r"rust::(main|outer|middle|leaf)", [
        *GLIBC,
        *(f"{root} {rest} ..." for rest in (
            "", "rust::outer", "rust::outer rust::middle [rust::leaf]")
          for root in (f"{MAIN} main ... > rust::main",
                       f"{THREAD} ... > .*__rust_begin_short_backtrace.*")),
    ]),
    "musl": Row("musl-static musl-shared", "main|thread_main|job|compare", [
        rf"[{LIBC}] [{LIBC}] _dlstart.*|__dls.* ...",
        f"{MUSL_MAIN} exit ...",
        f"{MUSL_MAIN} > main _*pthread_.*|atoi|.*strto.*|.*@plt ...",
        f"{MUSL_MAIN} > main {MUSL_JOB}",
        f"{MUSL_THREAD} _*pthread_exit ...",
        f"{MUSL_THREAD} > thread_main {MUSL_JOB}",
    ], cross=True, quick=True, disassemble=True),
    "openssl": Row("openssl", r"main|job_\w+", [
        *GLIBC,
        rf"{MAIN} > main job_\w+ (EVP|BN|EC|CRYPTO)_.*|libcrypto.*|{CLOCK}",
        f"{MAIN} > main EVP_(aes|cha|sha).*|{LIBC}|.*strtol.*|.*@plt|_dl_.*|ld[-.].* ...",
    ], cross=True, quick=True),
    "libjpeg-turbo": Row("jpeg", r"main|job_\w+", [
        *GLIBC,
        rf"{MAIN} > main job_\w+ jpeg_.*|libjpeg.*|.*@plt|_dl_.*|ld[-.].* ...",
        f"{MAIN} > main _dl_.*|ld[-.].*|{CLOCK}",
    ]),
    "bolt": Row("bolt-exec bolt-pie bolt-part", **CHAIN),
    "patchelf": Row("patched-exec patched-pie", **CHAIN, cross=True, quick=True),
    "huge-text": Row("huge-text", **CHAIN, cross=True, quick=True),
    "ucontext": Row("ucontext", r"main|schedule|fiber_(body|leaf)", [
        *GLIBC,
        f"{MAIN} > main schedule {SWITCH}",
        f"{MAIN} > main .*(mem|context|.*strtol.*|_dl_|ld[-.]).*|{LIBC}|{CLOCK}",
        f"{FIBER} > fiber_body fiber_leaf",
        f"{FIBER} > fiber_body {SWITCH}",
    ], cut_on="arm64", cross=True, quick=True),
}
ROWS["boost-fiber"] = Row("boost", ROWS["ucontext"].own,
                          [*ROWS["ucontext"].chains, f"{MAIN} > main exit|malloc ..."], quick=True)
