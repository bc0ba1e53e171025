; What known bits and packed bools save in the final code.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --validate --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=mir | FileCheck %s --check-prefix=MIR

target triple = "amdgcn-amd-amdhsa"

; An index that is not negative lets the base stay in scalar registers.
; CHECK-LABEL: index:
; CHECK-NOT: v_ashr
; CHECK: global_load_b32 {{v[0-9]+}}, {{v[0-9]+}}, s[
define amdgpu_kernel void @index(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = mul i32 %id, 48
  %at = getelementptr i8, ptr addrspace(1) %in, i32 %offset
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: negative_index:
; CHECK: v_mad_i64_i32
define amdgpu_kernel void @negative_index(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = mul i32 %id, 8388607
  %at = getelementptr i8, ptr addrspace(1) %in, i32 %offset
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: bools:
; CHECK-NOT: v_cmp
; CHECK: v_xor_b32
; CHECK-NOT: {{v_cmp|v_xor}}
; CHECK: v_and_b32_e32 v0, 0x1010101, v0
define i32 @bools(i32 %a, i32 %b) {
  %a.bytes = bitcast i32 %a to <4 x i8>
  %b.bytes = bitcast i32 %b to <4 x i8>
  %x = trunc <4 x i8> %a.bytes to <4 x i1>
  %y = trunc <4 x i8> %b.bytes to <4 x i1>
  %sum = add <4 x i1> %x, %y
  %bytes = zext <4 x i1> %sum to <4 x i8>
  %r = bitcast <4 x i8> %bytes to i32
  ret i32 %r
}

; CHECK-LABEL: zero_words:
; CHECK: v_mad_u64_u32
; CHECK-NOT: {{v_mul|v_mad}}
; CHECK: s_setpc
define i64 @zero_words(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

; The rule for each lane makes its own constants.
; MIR-LABEL: name: constants
; MIR: G_CONSTANT i32 32
; MIR-NOT: G_CONSTANT i32 32
; MIR: SI_RETURN
define <3 x i32> @constants(<3 x i32> %a) {
  %r = call <3 x i32> @llvm.ctlz(<3 x i32> %a, i1 false)
  ret <3 x i32> %r
}

; A call passes each byte in a register of its own.
; CHECK-LABEL: separate_bytes:
; CHECK-NOT: v_perm
; CHECK-COUNT-3: v_bfi_b32
; CHECK-NOT: {{v_perm|v_lsh}}
; CHECK: s_setpc
define <3 x i8> @separate_bytes(<3 x i8> %a, <3 x i8> %b, <3 x i8> %mask) {
  %differ = xor <3 x i8> %a, %b
  %chosen = and <3 x i8> %differ, %mask
  %r = xor <3 x i8> %chosen, %a
  ret <3 x i8> %r
}

; CHECK-LABEL: reduced_bytes:
; CHECK-NOT: v_perm
; CHECK: s_setpc
define i8 @reduced_bytes(<8 x i8> %a) {
  %r = call i8 @llvm.vector.reduce.and(<8 x i8> %a)
  ret i8 %r
}

; A funnel shift would take a uniform value to a vector register.
; CHECK-LABEL: shifted_words:
; CHECK-NOT: v_alignbit
; CHECK: s_lshl_b64
define amdgpu_kernel void @shifted_words(i64 %a, i64 %b, ptr addrspace(1) %out) {
  %product = mul i64 %a, %b
  %r = shl i64 %product, 3
  store i64 %r, ptr addrspace(1) %out
  ret void
}
