# SPDX-License-Identifier: GPL-2.0
# The parts of the tool's build that are not C.

# In the order that the browser runs them.
PAGE_SCRIPTS := $(addprefix write/page/,dom.js names.js colours.js profile.js samples.js \
	tree.js measure.js layout.js flame.js rows.js table.js calls.js threads.js range.js \
	timeline.js search.js address.js heading.js main.js)

OBJS += $(O)/page.o

# $(call c-string,NAME,FILES) prints C that defines NAME as the text of FILES.
c-string = echo 'const char $(1)[] ='; \
	cat $(2) | od -An -v -to1 | sed 's/ /\\/g; s/.*/"&"/'; echo ';'

$(O)/page.c: write/page/page.html write/page/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@{ $(call c-string,page_html,write/page/page.html); \
	   $(call c-string,page_style,write/page/page.css); \
	   $(call c-string,page_script,$(PAGE_SCRIPTS)); } > $@

$(O)/page.o: $(O)/page.c
	$(CC) $(CFLAGS) -c -o $@ $<
