// SPDX-License-Identifier: GPL-2.0
/* Spins in generated code, which it names in /tmp/perf-PID.map. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
	/* 1: dec %edi; jnz 1b; ret */
	static const char code[] = "\xff\xcf\x75\xfc\xc3";
	void (*loop)(int rounds) = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	memcpy(loop, code, sizeof(code));
	sprintf(path, "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	fprintf(map, "%1$lx 5 replaced\n%1$lx 5 JS:*hot loop app.js:1\n", (unsigned long)loop);
	fclose(map);
	loop(300000000);
	usleep(600000);
	return 0;
}
