	.globl	k ; -- Begin function k
k:
; %bb.0:
	s_clause 0x1
	s_load_b32 s0, s[4:5], 0x0
	s_waitcnt lgkmcnt(0)
.LBB0_1: ; %loop
	s_delay_alu instid0(VALU_DEP_1)
	v_writelane_b32 v1, s0, 3
	v_writelane_b32 v1, s0, s2
	scratch_store_b32 off, v1, off ; 4-byte Folded Spill
	scratch_load_b32 v1, off, off ; 4-byte Folded Reload
	s_nop 0
	s_endpgm
	.p2align 6
.Lfunc_end0:
  ; -- End function
; TotalNumSgprs: 11
; NumVgprs: 7
; NumVGPRsForWavesPerEU: 8
; Occupancy: 9
