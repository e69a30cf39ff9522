# SPDX-License-Identifier: GPL-2.0
# Judges the TAP output of the test called "name", which exited with "status".
# Prints a line for each result: "pass", or "fail" and what failed. Programs
# that ran one after another may each have a plan.

function fail(what)
{
	print "fail " name ": " what
	failed++
}

/^1\.\.[0-9]+/ {
	planned += substr($1, 4)
}

/^(not )?ok($|[ \t])/ {
	ran++
}

/^not ok($|[ \t])/ || /^Bail out!/ {
	fail($0)
}

/^ok($|[ \t])/ {
	if (tolower($0) ~ /#[ \t]*(skip|todo|xfail)/)
		fail($0)
	else
		print "pass"
}

END {
	if (!planned)
		fail("no plan, exit status " status)
	else if (ran != planned)
		fail("ran " ran + 0 " of " planned " tests, exit status " status)
	else if (status && !failed)
		fail("exit status " status)
}
