/* SPDX-License-Identifier: GPL-2.0 */
#ifndef ARCH_X86_KVM_SYSPROF_H
#define ARCH_X86_KVM_SYSPROF_H

#ifdef CONFIG_SYSPROF_GUEST
void kvm_sysprof_register(void);
void kvm_sysprof_unregister(void);
#else
static inline void kvm_sysprof_register(void) { }
static inline void kvm_sysprof_unregister(void) { }
#endif

#endif /* ARCH_X86_KVM_SYSPROF_H */
