// SPDX-License-Identifier: GPL-2.0
//! Sorts, hashes and formats with the standard library: first under main(), then in a thread.
use std::collections::HashMap;
use std::time::{Duration, Instant};

#[inline(never)]
fn leaf(seed: usize) -> usize {
    let mut words: Vec<String> = (0..300).map(|i| (i * seed % 1009).to_string()).collect();
    let mut counts = HashMap::new();

    words.sort();
    for word in words {
        *counts.entry(word).or_insert(0) += 1;
    }
    counts.len()
}

#[inline(never)]
fn middle(seed: usize) -> usize {
    (1..5).map(|i| leaf(seed + i)).sum()
}

#[inline(never)]
fn outer(time: Duration) -> usize {
    let start = Instant::now();
    let mut sum = 1;

    while start.elapsed() < time {
        sum += middle(sum);
    }
    sum
}

fn main() {
    let ms: u64 = std::env::args().last().unwrap().parse().unwrap();
    let half = Duration::from_millis(ms / 2);

    assert!(outer(half) > 0);
    assert!(std::thread::spawn(move || outer(half)).join().unwrap() > 0);
}
