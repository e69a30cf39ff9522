/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For x86-code, as in musl's qsort(): a function that only jumps to its argument, after
 * one that ends in a call. The file is so short that each address has to be right.
 */
	.text
	.p2align 4
checked:
	.cfi_startproc
	sub	$8, %rsp
	.cfi_adjust_cfa_offset 8
	test	%edi, %edi
	jnz	1f
	add	$8, %rsp
	.cfi_adjust_cfa_offset -8
	ret
	.cfi_adjust_cfa_offset 8
1:	call	crash
	.cfi_endproc

	.p2align 4
forwarder:
	.cfi_startproc
	jmp	*%rdx
	.cfi_endproc

	.p2align 4
crash:
	hlt
