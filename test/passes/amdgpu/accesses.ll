; Accesses whose types LLVM's selector does not know.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=obj -o %t

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: uniform_half:
; CHECK: s_load_b32
; CHECK: global_store_b16
define amdgpu_kernel void @uniform_half(ptr addrspace(4) %from, ptr addrspace(1) %to) {
  %x = load half, ptr addrspace(4) %from, align 4
  %r = fadd half %x, %x
  store half %r, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: pair_of_pointers:
; CHECK: ds_load_b64
; CHECK: global_store_b64
define void @pair_of_pointers(ptr addrspace(3) %from, ptr addrspace(1) %to) {
  %x = load <2 x ptr addrspace(5)>, ptr addrspace(3) %from
  store <2 x ptr addrspace(5)> %x, ptr addrspace(1) %to
  ret void
}

; Each stays one access.
; CHECK-LABEL: atomics:
; CHECK: global_load_b64
; CHECK: flat_load_b32
; CHECK: ds_store_b32
define void @atomics(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  %p = load atomic ptr, ptr addrspace(1) %from acquire, align 8
  %x = load atomic <2 x half>, ptr %p monotonic, align 4
  store atomic <2 x half> %x, ptr addrspace(3) %to release, align 4
  ret void
}

; The high half of the address is the function's.
; CHECK-LABEL: short_address:
; CHECK: mov_b32 v1, 0x1234
; CHECK: global_load_b64 v[{{.*}}], v[0:1]
define void @short_address(ptr addrspace(6) %from, ptr addrspace(3) %to) "amdgpu-32bit-address-high-bits"="0x1234" {
  call void @llvm.memcpy(ptr addrspace(3) align 8 %to, ptr addrspace(6) align 8 %from, i64 8, i1 true)
  ret void
}
