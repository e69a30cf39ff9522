// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the sysprof tracer about the vCPU that a tick has interrupted.
 *
 * KVM takes the interrupt that ended a guest's run at one known place, with the
 * vCPU still loaded, so its registers can be read from the handler. Nothing is
 * added to the path into or out of a guest.
 */
#include <linux/kvm_host.h>
#include <linux/sysprof_guest.h>

#include "mmu.h"
#include "sysprof.h"
#include "x86.h"

static unsigned long host_address(u64 gpa)
{
	struct kvm_vcpu *vcpu = kvm_get_running_vcpu();
	int index = srcu_read_lock(&vcpu->kvm->srcu);
	unsigned long hva = kvm_vcpu_gfn_to_hva_prot(vcpu, gpa_to_gfn(gpa), NULL);

	srcu_read_unlock(&vcpu->kvm->srcu, index);
	return kvm_is_error_hva(hva) ? 0 : hva + offset_in_page(gpa);
}

static u8 paging_levels(struct kvm_vcpu *vcpu)
{
	if (!is_paging(vcpu))
		return 0;
	if (is_long_mode(vcpu))
		return kvm_is_cr4_bit_set(vcpu, X86_CR4_LA57) ? PT64_ROOT_5LEVEL : PT64_ROOT_4LEVEL;
	return is_pae(vcpu) ? PT32E_ROOT_LEVEL : PT32_ROOT_LEVEL;
}

static u8 word_size(struct kvm_vcpu *vcpu)
{
	struct kvm_segment cs, ss;

	if (is_64_bit_mode(vcpu))
		return 8;
	kvm_get_segment(vcpu, &cs, VCPU_SREG_CS);
	kvm_get_segment(vcpu, &ss, VCPU_SREG_SS);
	return cs.db && ss.db && !cs.base && !ss.base ? 4 : 0;
}

static bool describe_vcpu(struct sysprof_vcpu *out)
{
	struct kvm_vcpu *vcpu = kvm_get_running_vcpu();

	if (!kvm_arch_pmi_in_guest(vcpu))
		return false;
	out->id = vcpu->vcpu_id;
	out->hidden = vcpu->arch.guest_state_protected || is_guest_mode(vcpu);
	if (out->hidden)
		return true;

	out->trust = &vcpu->arch.sysprof_trust;
	out->host_address = host_address;
	out->regs = (struct sysprof_guest_regs){
		.ip	= kvm_get_linear_rip(vcpu),
		.sp	= kvm_register_read(vcpu, VCPU_REGS_RSP),
		.bp	= kvm_register_read(vcpu, VCPU_REGS_RBP),
		.cr3	= kvm_read_cr3(vcpu),
		.levels	= paging_levels(vcpu),
		.word	= word_size(vcpu),
		.pse	= is_pse(vcpu),
		.user	= !kvm_arch_vcpu_in_kernel(vcpu),
	};
	return true;
}

void kvm_sysprof_register(void)
{
	sysprof_set_hypervisor(describe_vcpu);
}

void kvm_sysprof_unregister(void)
{
	sysprof_set_hypervisor(NULL);
}
