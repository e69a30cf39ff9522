// SPDX-License-Identifier: GPL-2.0
/* Two processes pass a byte to and fro through pipes: ping-pong ROUND-TRIPS */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int there[2], back[2];
	char byte = 0;

	if (argc < 2 || pipe(there) || pipe(back))
		return 2;
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		return 0;
	}
	for (long trips = atol(argv[1]); trips; trips--) {
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			return 1;
	}
	close(there[1]);
	wait(NULL);
	return 0;
}
