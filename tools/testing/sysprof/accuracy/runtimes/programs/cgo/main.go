// SPDX-License-Identifier: GPL-2.0

// Calls C, which spends half of the time in C and half back in Go.
package main

// void c_outer(void);
import "C"

import (
	"os"
	"strconv"
	"time"
)

var sum int

//go:noinline
func leaf() {
	for i := 0; i < 10000; i++ {
		sum = sum*33 ^ i
	}
}

//export callback
func callback() { leaf() }

//go:noinline
func outer(duration time.Duration) {
	for start := time.Now(); time.Since(start) < duration; {
		C.c_outer()
	}
}

func main() {
	ms, _ := strconv.Atoi(os.Args[1])
	outer(time.Duration(ms) * time.Millisecond)
}
