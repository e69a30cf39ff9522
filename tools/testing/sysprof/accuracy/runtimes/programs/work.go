// SPDX-License-Identifier: GPL-2.0

// Takes each way by which Go leaves an ordinary chain of calls, for an equal time.
package main

import (
	"crypto/sha256"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

var (
	sum     int
	block   [8192]byte
	garbage [64]*[64]*int
	done    = make(chan int)
)

//go:noinline
func leaf(n int) int {
	for i := 0; i < 5000; i++ {
		n = n*33 ^ i
	}
	return n
}

//go:noinline
func middle(n int) int { return leaf(n) + 1 }

// The runtime stops this with its preemption signal.
func plainJob() {
	for i := 0; i < 20; i++ {
		sum += middle(i)
	}
}

func systemStackJob() {
	var callers [8]uintptr
	for i := 0; i < 50; i++ {
		sum += runtime.Callers(0, callers[:])
	}
}

func vdsoJob() {
	for i := 0; i < 200; i++ {
		sum += time.Now().Nanosecond()
	}
}

func systemCallJob() {
	for i := 0; i < 100; i++ {
		sum += syscall.Getppid()
	}
}

func assemblyJob() {
	sum += int(sha256.Sum256(block[:])[0])
	copy(block[1:], block[:])
}

func garbageJob() {
	for i := 0; i < 256; i++ {
		garbage[i%len(garbage)] = new([64]*int)
	}
}

// A frame too large for a new goroutine's stack, and for a 16-bit offset.
//
//go:noinline
func largeFrame(n int) int {
	var words [12000]int32
	words[n] = int32(leaf(n))
	return int(words[n/2])
}

func growingGoroutine() { done <- largeFrame(sum & 1023) }

func growthJob() {
	go growingGoroutine()
	sum += <-done
}

// A goroutine that ends while locked takes its thread with it, so another is made.
func lockedGoroutine() {
	runtime.LockOSThread()
	done <- 1
}

func threadJob() {
	go lockedGoroutine()
	sum += <-done
}

//go:noinline
func outer(job func(), duration time.Duration) {
	for start := time.Now(); time.Since(start) < duration; {
		job()
	}
}

func main() {
	jobs := []func(){plainJob, systemStackJob, vdsoJob, systemCallJob, assemblyJob, garbageJob,
		growthJob, threadJob}
	ms, _ := strconv.Atoi(os.Args[1])
	for _, job := range jobs {
		outer(job, time.Duration(ms/len(jobs))*time.Millisecond)
	}
}
