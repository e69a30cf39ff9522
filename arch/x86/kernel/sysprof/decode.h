/* SPDX-License-Identifier: GPL-2.0 */
/* An x86 instruction, reduced to what it does to a frame. */
#ifndef _X86_SYSPROF_DECODE_H
#define _X86_SYSPROF_DECODE_H

#include <linux/sysprof_window.h>

enum {
	OP_ADD		= 0x01,
	OP_CMP		= 0x39,
	OP_CMP_LOAD	= 0x3b,
	OP_PUSH		= 0x50,
	OP_POP		= 0x58,
	OP_MOVSXD	= 0x63,
	OP_PUSH_IMM	= 0x68,
	OP_PUSH_IMM8	= 0x6a,
	OP_JCC8		= 0x70,
	OP_ALU_IMM	= 0x81,
	OP_ALU_IMM8	= 0x83,
	OP_XCHG		= 0x87,
	OP_STORE	= 0x89,
	OP_LOAD		= 0x8b,
	OP_LEA		= 0x8d,
	OP_POP_MEM	= 0x8f,
	OP_NOP		= 0x90,
	OP_PUSHF	= 0x9c,
	OP_POPF		= 0x9d,
	OP_MOV_IMM	= 0xb8,
	OP_RET_IMM	= 0xc2,
	OP_RET		= 0xc3,
	OP_STORE_IMM	= 0xc7,
	OP_LEAVE	= 0xc9,
	OP_LOOPNE	= 0xe0,
	OP_JCXZ		= 0xe3,
	OP_CALL		= 0xe8,
	OP_JMP		= 0xe9,
	OP_JMP8		= 0xeb,
	OP_GROUP5	= 0xff,
	/* Opcodes after the escape byte 0x0f */
	OP2		= 0x100,
	OP_SYSCALL	= OP2 + 0x05,
	OP_UD2		= OP2 + 0x0b,
	OP_LONG_NOP	= OP2 + 0x1f,
	OP_CMOV		= OP2 + 0x40,
	OP_MOVD_STORE	= OP2 + 0x7e,
	OP_JCC		= OP2 + 0x80,
	OP_MOVZX8	= OP2 + 0xb6,
	OP_MOVZX16	= OP2 + 0xb7,
	OP_OTHER	= 0x200,
};

/* What the reg field selects in OP_ALU_IMM and in OP_GROUP5 */
enum { ALU_ADD = 0, ALU_AND = 4, ALU_SUB = 5, ALU_CMP = 7 };
enum { GROUP5_CALL = 2, GROUP5_JMP = 4, GROUP5_JMP_FAR = 5, GROUP5_PUSH = 6 };

enum {
	REG_CX = 1, REG_DX, REG_BX, REG_SP, REG_BP, REG_SI, REG_DI, REG_R8, REG_R9,
	REG_R12 = 12, REG_R13, REG_R14, REG_R15, REG_NONE
};

/* Unless they are optimized for size. */
#define FUNCTION_ALIGN	16

enum { MOD_NO_DISP = 0, MOD_REGISTER = 3 };

struct op {
	unsigned int	code;
	unsigned int	len;
	unsigned int	select;	/* the reg field as it stands */
	unsigned int	reg;	/* the register operand */
	unsigned int	rm;	/* the other operand, if it is a register */
	unsigned int	base;	/* or its base, if it is that plus @disp */
	s32		disp;
	s32		imm;
	bool		full;	/* operands are as wide as a pointer */
	bool		global;	/* the other operand is at a fixed address */
};

bool sysprof_decode(struct sysprof_window *window, unsigned long addr, struct op *op);
bool sysprof_is_dead_end(const struct op *op);
bool sysprof_is_padding(const struct op *op);
bool sysprof_code_is(struct sysprof_window *window, unsigned long addr, const char *bytes,
		     unsigned int len);

#endif /* _X86_SYSPROF_DECODE_H */
