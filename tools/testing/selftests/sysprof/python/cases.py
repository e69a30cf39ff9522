# SPDX-License-Identifier: GPL-2.0
"""cases.py CASE: small programs for recording.sh, which knows some of their line numbers."""
import sys
import time


def spin(seconds, clock=time.process_time):
    end = clock() + seconds
    while clock() < end:
        for _ in range(2000):  # the busy line
            pass


def short():
    spin(0.3)  # the calling line


def endless():
    print(flush=True)
    spin(1000)


def nap():
    time.sleep(0.6)


def waits():
    nap()
    spin(0.3)


def too_deep(depth=700):
    if depth:
        too_deep(depth - 1)
    else:
        spin(0.3)


def make(name):
    """A function whose source differs from the last one's only in a character of its name."""
    space = {"spin": spin}
    exec(f"def {name}(seconds): spin(seconds)", space)
    return space.pop(name)


def even(function, seconds):
    function(seconds)


def odd(function, seconds):
    function(seconds)


def reuse():
    addresses = []
    for seconds in 0.03, 0.0005:
        for number in range(30 if seconds > 0.01 else 600):
            function = make(f"{'函数' if number & 2 else 'made'}_{number + int(1 / seconds) * 100}")
            addresses.append(id(function.__code__))
            (odd if number & 1 else even)(function, seconds)
            del function
    print(len(addresses) - len(set(addresses)))


globals()[sys.argv[1]]()
