# SPDX-License-Identifier: GPL-2.0
"""work.py SECONDS: calls whose chains are known by construction. judge.py has them.

Prints when main() began and ended, on the monotonic clock.
"""
import _thread
import ctypes
import os
import sys
import time
import zlib

DEPTH = 70


def spin(rounds=300):
    while rounds:
        rounds -= 1


def tiny(value):
    return value * value + value


def short_calls():
    for value in range(300):
        tiny(value)


def deepest():
    spin(3000)


def recursive(depth):
    if depth:
        recursive(depth - 1)
    else:
        deepest()


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
def compare(one, other):
    spin()
    return 0


def through_c(qsort=ctypes.CDLL(None).qsort, array=(ctypes.c_int * 4)()):
    qsort(array, 4, 4, compare)


def key(value):
    spin(30)
    return value


def through_builtin():
    sorted(range(20), key=key)


def delegate():
    for value in range(10):
        spin(30)
        yield value


def produce():
    yield from delegate()


def consume():
    sum(produce())


class Pause:
    def __await__(self):
        yield


async def inner_task(pause=Pause()):
    spin()
    await pause
    spin()


async def outer_task():
    await inner_task()


def drive():
    task = outer_task()
    task.send(None)
    try:
        task.send(None)
    except StopIteration:
        pass


class Shape:
    def __init__(self):
        spin()

    def área(self):
        def 内部():
            spin()
        内部()


def objects():
    Shape().área()


def with_gil(end, done, clock=time.monotonic):
    while clock() < end:
        spin(3000)
    done.release()


def without_gil(end, done, clock=time.monotonic, data=bytes(range(256)) * 400):
    while clock() < end:
        zlib.compress(data, 1)
    done.release()


def threads(seconds):
    locks = []
    for function in with_gil, without_gil:
        locks.append(_thread.allocate_lock())
        locks[-1].acquire()
        _thread.start_new_thread(function, (time.monotonic() + seconds, locks[-1]))
    for lock in locks:
        lock.acquire()


def child(end):
    while time.monotonic() < end:
        spin(3000)
    os._exit(0)


def forked(seconds):
    if not os.fork():
        child(time.monotonic() + seconds)
    os.wait()


def main(seconds):
    end = time.monotonic() + seconds * 0.7
    while time.monotonic() < end:
        short_calls()
        recursive(DEPTH)
        through_c()
        through_builtin()
        consume()
        drive()
        objects()
    threads(seconds * 0.2)
    forked(seconds * 0.1)


start = time.monotonic()
main(float(sys.argv[1]))
print(f"{start:.6f},{time.monotonic():.6f}")
