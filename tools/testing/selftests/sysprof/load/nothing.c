// SPDX-License-Identifier: GPL-2.0
/* The shortest of processes. Linked statically, it has no index of its unwind tables. */
int main(void)
{
	return 0;
}
