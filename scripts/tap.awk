# SPDX-License-Identifier: GPL-2.0
# Judges the TAP output of the test called "name", which exited with "status".
# Prints a line for each result: "pass", or "fail" and what failed. Programs
# that ran one after another may each have a plan. After a failure come the last
# remarks before it, as lines that begin with "why".

BEGIN {
	REMARKS = 4
	WIDTH = 400
}

function fail(what,	i)
{
	print "fail " name ": " what
	for (i = remarks - REMARKS; i < remarks; i++)
		if (i >= 0)
			print "why " remark[i % REMARKS]
	failed++
}

/^1\.\.[0-9]+/ {
	planned += substr($1, 4)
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

/^(not )?ok($|[ \t])/ {
	ran++
	remarks = 0
	next
}

# What is indented is detail, for the log alone.
!/^(TAP version|1\.\.[0-9]|# Totals:|#?  |$)/ {
	remark[remarks++ % REMARKS] = substr($0, 1, WIDTH)
}

END {
	if (!planned)
		fail("no plan, exit status " status)
	else if (ran != planned)
		fail("ran " ran + 0 " of " planned " tests, exit status " status)
	else if (status && !failed)
		fail("exit status " status)
}
