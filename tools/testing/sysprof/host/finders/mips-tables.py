#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Compares the MIPS rule finder with the compiler's tables, at every instruction.

usage: mips-tables.py [--tap] [--show N] RULES-PROGRAM NAME=FILE[,DEBUG-FILE]...

binutils reads the tables and the instructions, so the truth owes nothing to our decoders.
Documentation/trace/sysprof-unwinding.rst says what each column means.
"""
import argparse
import bisect
import collections
import re
import subprocess
import sys

TOOLS = "mips-linux-gnu-"
LEAST_RIGHT, MOST_WRONG = 99.9, 0.02

JUMPS = {"b", "j", "jr", "jr.hb", "jrc", "bc", "jic", "jraddiusp"}
CALL = re.compile(r"jal|jial|bal|b\w+al[lsc]?$")
BRANCH = re.compile(r"j|b(?!reak|itswap|align|itrev|se[lt]|clr|neg|ins|mn?z)")
COMPACT = re.compile(r"jrc|jalrc|jic|jialc|jraddiusp|b(?!c[12])\w*c$")
SAVES_RA = re.compile(r"(s[wd]\tra,|save\t.*\bra\b|swm\t.*\bra\b)")
LOADS_RA = re.compile(r"(l[wd]\tra,|lwm\t.*\bra\b)")
SETS_RA = re.compile(r"(?!s[wd]\t|b)\S+\tra,|(restore|lwm)\t.*\bra\b")
ADJUSTS_SP = re.compile(r"d?addiu\tsp,(?:sp,)?(-?\d+)$|addiusp\t(-?\d+)$")
SETS_FP = re.compile(r"move\ts8,sp$|move\ts1,sp$|addiu\ts1,sp,")

Insn = collections.namedtuple("Insn", "addr size op text compressed slot")


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_tables(path):
    """Returns (start, end, rows) for each function; a row is (address, CFA, ra)."""
    functions, rows, column = [], None, None
    for line in output(TOOLS + "readelf", "-wN", "-wF", path).splitlines():
        words = re.sub(r" \(\w+\)", "", line).split()
        if " FDE " in line:
            start, end = (int(x, 16) for x in line.split("pc=")[1].split(".."))
            rows = [(start & ~1, "r29+0", "r31")]
            if start:
                functions.append((start & ~1, end & ~1, rows))
        elif " CIE " in line:
            rows = None
        elif words[:1] == ["LOC"]:
            column = words.index("ra") if "ra" in words else None
        elif rows is not None and len(words) >= 2 and words[1] != "ZERO":
            place = words[column] if column else "u"
            rows.append((int(words[0], 16) & ~1, words[1], "r31" if place in "us" else place))
    return functions


def read_code(path, mips16):
    """Returns the instructions, without the data that compressed code has among them."""
    insns, is_data, slot = [], False, False
    for line in output(TOOLS + "objdump", "-dz", "-Mgpr-names=32", path).splitlines():
        if line.endswith(">:"):
            is_data = bool(re.search(r"<__(pool|jump)_", line))
            continue
        parts = line.split("\t", 2)
        if len(parts) < 3 or is_data or not parts[0].endswith(":"):
            continue
        halves = parts[1].split()
        compressed = len(halves[0]) == 4
        op = parts[2].split("\t")[0]
        insns.append(Insn(int(parts[0][:-1], 16), len("".join(halves)) // 2, op, parts[2],
                          compressed, slot))
        slot = bool(BRANCH.match(op) and not COMPACT.match(op)
                    and not (compressed and mips16 and op[0] == "b"))
    return insns


def row_at(rows, addr):
    return rows[bisect.bisect_right(rows, (addr, "~")) - 1][1:]


def table_contradicts_code(code, rows):
    """Does the table miss a change of sp, or a save of ra, that is plain in the code?"""
    places = {place for _, _, place in rows}
    if places == {"r31"} and any(SAVES_RA.match(i.text) or CALL.match(i.op) for i in code):
        return True
    for insn, after in zip(code, code[1:]):
        if re.match(r"l[wd]\tsp,", insn.text):
            return True
        adjusts = ADJUSTS_SP.match(insn.text)
        cfa = row_at(rows, insn.addr)[0]
        if adjusts and not insn.slot and cfa.startswith("r29+"):
            size = int(cfa[4:]) - int(adjusts[1] or adjusts[2])
            if row_at(rows, after.addr)[0] != f"r29+{size}":
                return True
    return False


def leaves_with_ra(code, index):
    """Does the code run from here out of the function with ra untouched?"""
    for _ in code:
        insn = code[index]
        texts = [i.text for i in code[index:index + 2] if i is insn or i.slot]
        if CALL.match(insn.op) or any(SETS_RA.match(text) for text in texts):
            break
        index += 1
        if insn.op in JUMPS:
            target = re.search(r"\t([0-9a-f]+) <", insn.text)
            if not target:
                return bool(re.search(r"\t(ra|t9)", insn.text)) or insn.op == "jraddiusp"
            target = int(target[1], 16) & ~1
            if not code[0].addr < target <= code[-1].addr:
                return True
            index = bisect.bisect_left(code, (target,))
        if index == len(code):
            break
    return False


def ra_is_in_both(code, index, rows, places):
    """Tables name one place at a time, but after a save or a reload there are two."""
    if "r31" not in places or not (places - {"r31"}) <= {place for _, _, place in rows}:
        return False
    for insn in reversed(code[:index]):
        if SAVES_RA.match(insn.text) or LOADS_RA.match(insn.text):
            return True
        if CALL.match(insn.op) or SETS_RA.match(insn.text):
            break
    return index < len(code) and leaves_with_ra(code, index)


def same_frame(code, index, rows, ours, theirs):
    """Likewise, sp and a frame register both lead to the frame until sp moves again."""
    if ours[:3] == theirs[:3] or not {ours, theirs} <= {cfa for _, cfa, _ in rows}:
        return False
    for insn in reversed(code[:index]):
        if SETS_FP.match(insn.text) or insn.text.startswith("move\tsp,"):
            return True
        if re.match(r"\S+\tsp,", insn.text):
            break
    return False


def just_before(code, index, pattern):
    """Is there such an instruction between the latest jump or call and this one?"""
    for insn in reversed(code[:index]):
        if re.match(pattern, insn.text):
            return True
        if insn.slot or insn.op in JUMPS:
            break
    return False


def is_padding(code, index):
    while index and code[index].op == "nop" and not code[index].slot:
        index -= 1
        before = code[index - 1] if code[index].slot else code[index]
        if code[index].op != "nop" or code[index].slot:
            return before.op in JUMPS
    return False


def questions(code):
    """Yields (index, address to ask about, interrupted)."""
    for index, insn in enumerate(code):
        if is_padding(code, index):
            continue
        # The CPU reports an interrupt in a delay slot at the branch.
        at = index - 1 if insn.slot and index else index
        yield at, code[at].addr | insn.compressed, 1
    for index, insn in enumerate(code):
        last = code[index + 1] if code[index + 1:index + 2] and code[index + 1].slot else insn
        returns_to = last.addr + last.size
        if CALL.match(insn.op) and f"\t{returns_to:x} " not in insn.text.replace(",", "\t"):
            yield code.index(last, index), returns_to | insn.compressed, 0


def judge(code, index, rows, answer, interrupted):
    cfa, place = row_at(rows, code[index].addr)
    by_s8 = re.match(r"\[r30\+(\d+)]", answer[1])
    if by_s8 and just_before(code, index, "move\tsp,s8"):
        answer[1] = f"c{int(by_s8[1]) - int(answer[0][4:])}"
    if answer[0] == "stop":
        verdict = "none"
    elif ((answer[0] == cfa or same_frame(code, index, rows, answer[0], cfa)) and
          (answer[1] == place or ra_is_in_both(code, index + (not interrupted), rows,
                                               {answer[1], place}))):
        return "right"
    else:
        verdict = "wrong"
    # Clang writes no rules for epilogues, which then hang on a register that has been reloaded.
    stale = cfa.startswith("r30") and just_before(code, index, r"l[wd]\ts8,")
    return "table" if stale or table_contradicts_code(code, rows) else verdict


def measure(program, files, show):
    path = files[0]
    insns = read_code(path, "mips16" in output(TOOLS + "readelf", "-h", path))
    addrs = [insn.addr for insn in insns]
    asked = []
    functions = {function[0]: function for file in files for function in read_tables(file)}
    for start, end, rows in functions.values():
        code = insns[bisect.bisect_left(addrs, start):bisect.bisect_left(addrs, end)]
        asked += [(code, rows) + question for question in questions(code)]
    answers = subprocess.run([program, path], check=True, capture_output=True, text=True,
                             input="".join(f"{q[3]:x} {q[4]}\n" for q in asked)).stdout
    counts, shown = collections.Counter(), collections.defaultdict(set)
    for (code, rows, index, addr, interrupted), line in zip(asked, answers.splitlines()):
        verdict = judge(code, index, rows, line.split(), interrupted)
        counts[verdict] += 1
        if verdict != "right" and len(shown[verdict]) < show and code[0] not in shown[verdict]:
            shown[verdict].add(code[0])
            print(f"#   {verdict} at {addr:x}{'' if interrupted else ' (return)'} in "
                  f"{code[0].addr:x}: {' '.join(code[index].text.split()[:2])}; table "
                  f"{' '.join(row_at(rows, code[index].addr))}, ours {line.rsplit(' ', 1)[0]}")
    return counts


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tap", action="store_true")
    parser.add_argument("--show", type=int, default=0, help="functions to show of each fault")
    parser.add_argument("program")
    parser.add_argument("files", nargs="+")
    args = parser.parse_args()
    failed = False
    print(f"1..{len(args.files)}" if args.tap else
          f"{'':28}{'Addresses':>10}{'Right':>10}{'Wrong':>9}{'No answer':>11}{'Bad table':>11}")
    for name, path in (file.split("=", 1) for file in args.files):
        counts = measure(args.program, path.split(","), args.show)
        total = sum(counts.values()) - counts["table"]
        right, wrong, none = (100 * counts[k] / max(total, 1) for k in ("right", "wrong", "none"))
        ok = right >= LEAST_RIGHT and wrong <= MOST_WRONG
        failed |= not ok
        print(("" if not args.tap else "ok - " if ok else "not ok - ") +
              f"{name:28}{total:10}{right:9.3f}%{wrong:8.3f}%{none:10.3f}%{counts['table']:11}" +
              ("" if ok or args.tap else "  MISSED"), flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
