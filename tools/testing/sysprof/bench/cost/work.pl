# SPDX-License-Identifier: GPL-2.0
# Formats, sorts, matches and counts: work.pl ROUNDS
sub fib { my $n = shift; $n < 2 ? $n : fib($n - 1) + fib($n - 2) }

for (1 .. $ARGV[0]) {
	my @words = map { sprintf '%x-%d', $_ * 7919 % 10007, $_ } 1 .. 1000;
	my $text = join ' ', sort { uc $a cmp uc $b } @words;
	my %seen;

	$text =~ s/(\d+)/sqrt $1/ge;
	$seen{substr $_, 0, 3}++ for split /[ -]/, $text;
	fib(16);
}
