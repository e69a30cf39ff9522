# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The work that is profiled. Each job_NAME function sets $job to a command of sh.
#
# Jobs run in a root of their own, in memory: a guest's clock leaps while it waits
# for its host's files.
# shellcheck disable=SC2034

root=/run/root
huge_pages=/sys/kernel/mm/transparent_hugepage

# Copies programs to the top of the root, and their libraries to their usual places.
install_programs() {
	for program; do
		cp -L "$program" $root
		LD_TRACE_LOADED_OBJECTS=1 "$program" | grep -o '/[^ ]*' |
			xargs -r cp -Lu --parents -t $root
	done
}

make_root() {
	mkdir -p $root/dev $root/proc $root/tmp
	mount -t proc none $root/proc
	mount --bind /dev $root/dev
	cp work.* $root
	install_programs /bin/sh ./nested ./stopwatch
	# So that a job takes the same instructions each time.
	echo 0 >/proc/sys/kernel/randomize_va_space
	[ ! -d $huge_pages ] || echo never >$huge_pages/enabled
	export PERL_HASH_SEED=0 PYTHONHASHSEED=0
}

# job_frames DEPTH [MILLIONS-OF-ROUNDS]
job_frames() {
	job="/nested $1 ${2:-375}"
}

job_sqlite3() {
	install_programs /usr/bin/sqlite3
	job="/sqlite3 -init /dev/null :memory: '.parameter set @rounds 20' '.read work.sql'"
}

job_perl() {
	install_programs /usr/bin/perl
	job='/perl work.pl 21'
}

job_python3() {
	install_programs /usr/bin/python3
	library=/usr/lib/$(basename "$(realpath /usr/bin/python3)")
	mkdir -p "$root$library/encodings"
	(cd "$library" && cp -r --parents -t "$root$library" os.py json re \
		collections encodings/__init__.py encodings/aliases.py encodings/utf_8.py enum.py \
		types.py operator.py functools.py keyword.py reprlib.py copyreg.py)
	job='PYTHONHOME=/usr /python3 -S -X utf8 work.py 5'
	# Once, so that the modules are compiled.
	chroot $root /sh -c "${job% *} 0"
}

job_cc1() {
	install_programs "$(gcc -print-prog-name=cc1)"
	seq 16 | awk '{
		printf "long f%d(long *a, const char *s, int n)\n{\n\tlong sum = %d;\n", $1, $1
		printf "\tfor (int i = 0; i < n; i++)\n\t\tswitch (s[i] %% %d) {\n", $1 + 4
		printf "\t\tcase 0: sum += a[i] * %d; break;\n", $1
		printf "\t\tcase 1: for (int j = 0; j < i; j++) a[j] ^= sum >> 3; break;\n"
		printf "\t\tdefault: sum -= a[n - i] / (s[i] | 1);\n\t\t}\n\treturn sum;\n}\n"
	}' >$root/work.c
	job='/cc1 -quiet -nostdinc -O2 -g -frandom-seed=0 work.c -o /dev/null'
}

# repeat_job TIMES
repeat_job() {
	job="i=0; while [ \$((i += 1)) -le $1 ]; do $job; done"
}

# job_short_dynamic TIMES
job_short_dynamic() {
	install_programs /usr/bin/sqlite3
	job="/sqlite3 -init /dev/null :memory: 'SELECT sum(value) FROM generate_series(1, 2000)'"
	repeat_job "$1"
}

# job_short_static TIMES
job_short_static() {
	cp /bin/bash-static $root
	job="/bash-static -c 'for i in {1..100}; do printf -v s \"%x %.9s\" \$i \"\$s\"; done'"
	repeat_job "$1"
}

# job_short_without_tables TIMES
job_short_without_tables() {
	cp /bin/busybox $root
	job="/busybox awk 'BEGIN { while (i++ < 400) s = sprintf(\"%x %s\", i, substr(s, 1, 9)) }'"
	repeat_job "$1"
}

job_ping_pong() {
	cp ping-pong $root
	job='/ping-pong 60000'
}
