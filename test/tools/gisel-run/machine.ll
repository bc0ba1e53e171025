; Global constants, local memory, flat pointers, atomics, block moves and a tail
; call give the same bytes before and after legalization.
; LLVM's atomic optimizer would add cross-lane code, which one lane cannot run.
; DEFINE: %{flags} = -amdgpu-atomic-optimizer-strategy=None
; RUN: gisel-opt %s -mcpu=gfx1030 %{flags} --emit=gmir -o %t.mlir
; RUN: gisel-run %t.mlir k 2 2 out:24:%t.out && FileCheck %s < %t.out
; RUN: gisel-opt %s -mcpu=gfx1030 %{flags} --emit=legal -o %t.mlir
; RUN: gisel-run %t.mlir k 2 2 out:24:%t.out && FileCheck %s < %t.out
; RUN: gisel-opt %s -mcpu=gfx1100 -O0 --emit=mir -o %t.mir
; RUN: gisel-run %t.mir k 2 2 out:24:%t.out && FileCheck %s < %t.out

; CHECK: hhello.Baaaahhello.Bbbbb

target triple = "amdgcn-amd-amdhsa"

@text = internal addrspace(4) constant [6 x i8] c"hello!"
@shared = internal addrspace(3) global i32 poison

define internal void @fill(ptr %to, i8 %byte) noinline {
  call void @llvm.memset(ptr %to, i8 %byte, i64 4, i1 true)
  ret void
}

define internal void @forward(ptr %to, i8 %byte) noinline {
  tail call void @fill(ptr %to, i8 %byte)
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [12 x i8], ptr addrspace(1) %out, i32 %id
  %second = getelementptr i8, ptr addrspace(1) %slot, i32 1
  call void @llvm.memcpy(ptr addrspace(1) %slot, ptr addrspace(4) @text, i64 6, i1 true)
  call void @llvm.memmove(ptr addrspace(1) %second, ptr addrspace(1) %slot, i64 5, i1 true)

  %flat = addrspacecast ptr addrspace(3) @shared to ptr
  store volatile i32 16685, ptr %flat ; "-A"
  %old = atomicrmw add ptr addrspace(3) @shared, i32 1 monotonic
  %pair = cmpxchg ptr addrspace(3) @shared, i32 16686, i32 16942 monotonic monotonic ; ".B"
  %letters = load volatile i16, ptr addrspace(3) @shared
  %middle = getelementptr i8, ptr addrspace(1) %slot, i32 6
  store i16 %letters, ptr addrspace(1) %middle

  %stack = alloca i32, addrspace(5)
  %to = addrspacecast ptr addrspace(5) %stack to ptr
  %narrow = trunc i32 %id to i8
  %byte = add i8 %narrow, 97
  call void @forward(ptr %to, i8 %byte)
  %filled = load i32, ptr addrspace(5) %stack
  %end = getelementptr i8, ptr addrspace(1) %slot, i32 8
  store i32 %filled, ptr addrspace(1) %end
  ret void
}
