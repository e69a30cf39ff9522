# SPDX-License-Identifier: GPL-2.0
"""Tells whether a stack, a list of names from the outermost on, is a true chain of calls.

A chain is written as regular expressions, one for each frame, with spaces between them.
A stack is true if it is a chain, or the beginning of one.

    [name]  The frame may be absent.
    ...     Any frames but those of the program's own functions.
    >       What comes before is the runtime's, and perf need not have it.
"""
import collections
import re
import subprocess

# perf does not say whether it reached a root, so any of these is taken for one.
PERF_ROOTS = re.compile(r"__?start|_dl_start.*|__libc_start_main.*|start_thread|_*clone3?|"
                        r"thread_native_entry.*|runtime\.(goexit|mstart|mcall|rt0_go|morestack)")
UNNAMED_ROOT = re.compile(r"(libc\.so|ld[-.]).*\+0x")
# No instruction calls these, or is seen to be called by these: signals and new goroutines.
ENTERED = re.compile(r"runtime\.(asyncPreempt|sigtramp|cgoSigtramp|sigreturn.*)")
ENTERING = re.compile(r"runtime\.(goexit|sigreturn.*)")


def as_regex(words, own):
    regex = ""
    for word in reversed(words):
        if word == "...":
            regex = rf"(?:(?!(?:{own})\n).*\n)*{regex}"
        elif word.startswith("["):
            regex = rf"(?:(?:{word[1:-1]})\n)?{regex}"
        elif word != ">":
            regex = rf"(?:(?:{word})\n{regex})?"
    return regex


def lines(stack):
    return "".join(name + "\n" for name in stack)


class Chains:
    def __init__(self, own, chains):
        self.own = re.compile(own)
        self.whole = [re.compile(as_regex(chain.split(), own)) for chain in chains]
        self.inner = [re.compile(as_regex(["...", *chain.split(" > ")[1].split()], own))
                      for chain in chains if " > " in chain]

    def is_true(self, stack):
        return any(regex.fullmatch(lines(stack)) for regex in self.whole)

    def is_true_for_perf(self, stack):
        if any(map(self.own.fullmatch, stack)):
            return any(regex.fullmatch(lines(stack)) for regex in self.inner)
        return any(map(PERF_ROOTS.fullmatch, stack)) or (
            len(stack) > 1 and bool(UNNAMED_ROOT.match(stack[0])))


def plain_name(name):
    """Without the suffix that Go's linker gives to assembly."""
    return name.removesuffix(".abi0")


class CallGraph:
    """Which of a program's functions can call which, as objdump sees it."""

    ANY = "*"
    FUNCTION = re.compile(r"\w+ <(.*)>:")
    TRANSFER = re.compile(r"\s*\w+:\t(?:notrack |bnd |addr32 )?(call|j\w*|b\w*)\s+(.*)")
    TARGET = re.compile(r"[^*]*<(.*?)(\+0x\w+)?>(\s+//.*)?")

    def __init__(self, objdump, program):
        self.calls, self.jumps = {}, collections.defaultdict(set)
        code = subprocess.check_output([objdump, "-d", "--no-show-raw-insn", program], text=True)
        for line in code.splitlines():
            if found := self.FUNCTION.fullmatch(line):
                function = plain_name(found[1])
                self.calls.setdefault(function, set())
            elif found := self.TRANSFER.fullmatch(line):
                self.add(function, *found.groups())

    def add(self, function, mnemonic, operands):
        target = self.TARGET.fullmatch(operands)
        name = plain_name(target[1]) if target else self.ANY
        if re.match("call|jal|bal|b..zal|blr?$", mnemonic):
            self.calls[function].add(name)
        elif target or mnemonic in ("jmp", "jr", "br") and operands != "ra":
            self.jumps[function].add(name)

    def can_call(self, caller, callee):
        if caller not in self.calls or callee not in self.calls:
            return True
        if ENTERED.fullmatch(callee) or ENTERING.fullmatch(caller):
            return True
        reached, pending = set(), set(self.calls[caller])
        while pending:
            reached |= pending
            pending = set().union(*(self.jumps[name] for name in pending)) - reached
        return callee in reached or self.ANY in reached

    def is_true(self, stack):
        return all(map(self.can_call, stack, stack[1:]))
