// SPDX-License-Identifier: GPL-2.0
/* Spins in generated code, which it names in /tmp/perf-PID.map. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
#ifdef __aarch64__
	/* 1: subs w0, w0, #1; b.ne 1b; ret */
	static const unsigned int code[] = { 0x71000400, 0x54ffffe1, 0xd65f03c0 };
#else
	/* 1: dec %edi; jnz 1b; ret */
	static const char code[] = "\xff\xcf\x75\xfc\xc3";
#endif
	void (*loop)(int rounds) = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	memcpy(loop, code, sizeof(code));
	__builtin___clear_cache((char *)loop, (char *)loop + sizeof(code));
	sprintf(path, "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	fprintf(map, "%1$lx c replaced\n%1$lx c JS:*hot loop app.js:1\n", (unsigned long)loop);
	fclose(map);
	loop(300000000);
	usleep(600000);
	return 0;
}
