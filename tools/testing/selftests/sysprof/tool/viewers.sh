#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each viewer, the real one, shows the profile that the folded stacks do.
# shellcheck disable=SC2086
. ../tool.sh
save_traces

# prepare TRACE FORMAT OUTPUT
prepare() {
	cd "$scratch" || exit
	fold $names "$saved/$1"
	expect_chains
	sysprof-trace report -q $names -f "$2" -o "$3" "$saved/$1"
}

# sysprofs_graph CAPTURE
sysprofs_graph() {
	make -s -C "$SYSPROF_TOP/tools/testing/sysprof/host/captures" O="$scratch" \
		"$scratch/graph-3.46"
	"$SYSPROF_TOP/scripts/sysprof" 3.46 "$scratch/graph-3.46" "$1"
}

sysprof_builds_the_call_graph_with_all_names() {
	prepare trace1 syscap profile.syscap
	sysprofs_graph profile.syscap >graph
	expect_eq samples "$(count graph .)" "$(count folded .)"
	expect_eq sixty "$(count graph 'chains.*;main;sixty;busy$')" \
		"$(count folded ';main;sixty;busy$')"
	expect_eq vfs_read "$(count graph ';main;in_kernel;.*;vfs_read(;|$)')" \
		"$(count folded ';main;in_kernel;.*;vfs_read_\[k\]')"
	expect_stacks graph ';vfs_read' 1
}

pprof_has_the_same_counts() {
	prepare trace1 pprof profile.pb.gz
	PATH=$PATH:/usr/lib/go/bin go tool pprof -top -sample_index=samples -nodefraction=0 \
		profile.pb.gz >top
	expect_match top "^ +$(count folded ';busy$') .* busy\$"
	expect_match top " $(count folded ';sixty(;|$)') +[0-9.]+% +sixty\$"
}

flamegraph_pl_draws_the_folded_stacks() {
	prepare odd folded again
	perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl folded >graph.svg 2>log
	expect_eq complaints "$(cat log)" ''
	expect_match graph.svg "<title>sixty \\($(count folded ';sixty(;|$)') samples"
	python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.argv[1])' graph.svg
}

trace_cmd_prints_packed_stacks_by_name() {
	cd "$scratch" || exit
	TRACEEVENT_PLUGIN_DIR=$SYSPROF_TOP/build/tools \
		trace-cmd report -i "$saved/trace1.dat" >printed
	expect_match printed 'sysprof_sample: .*kernel=none \[\] user=root \[busy sixty main '
	expect_match printed 'sysprof_sample: .*kernel=root \[.*vfs_read '
}

odd_names_stay_text_in_every_format() {
	prepare odd text report.txt
	expect_match report.txt 'a;b\\x0a<i>\\xff 7$'
	expect_stacks folded '^a\\x3bb\\x0a<i>\\xff 7;.*;busy$' 100
	iconv -f utf-8 -t utf-8 report.txt folded >/dev/null
	sysprof-trace report -q $names -o odd.syscap "$saved/odd"
	sysprofs_graph odd.syscap >graph
	expect_match graph 'a;b\\x0a<i>\\xff 7'
}

the_page_works_in_chromium() {
	prepare odd html profile.html
	sysprof-trace report -q $names --diff -o diff.html "$saved/trace1" "$saved/odd"
	"$here/viewers.py" "$(grep -m 1 -o '^[0-9]* samples in .* s,' log)" \
		"$(count folded .)" "$(count folded ';sixty(;|$)')"
}

run_tests sysprof_builds_the_call_graph_with_all_names pprof_has_the_same_counts \
	flamegraph_pl_draws_the_folded_stacks trace_cmd_prints_packed_stacks_by_name \
	odd_names_stay_text_in_every_format the_page_works_in_chromium
