/* SPDX-License-Identifier: GPL-2.0 */
/* A 32-bit ARM program that stops itself, and then spins one call down. */
#define NR_GETPID	20
#define NR_KILL		37
#define SIGSTOP		19

	.globl	_start
	.type	_start, %function
_start:
	mov	r7, #NR_GETPID
	svc	#0
	mov	r1, #SIGSTOP
	mov	r7, #NR_KILL
	svc	#0
	bl	narrow_spin
	.size	_start, . - _start

	.type	narrow_spin, %function
narrow_spin:
	b	narrow_spin
	.size	narrow_spin, . - narrow_spin
