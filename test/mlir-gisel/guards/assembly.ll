; Inline assembly that only SelectionDAG takes.

; DEFINE: %{compile} = gisel-opt %s -verify-machineinstrs --emit=obj
; DEFINE: %{run} = gisel-run %t.o k 4 4 out:64:- | %words | FileCheck %s
; RUN: %{compile} -mcpu=gfx900 -o %t.o && %{run}
; RUN: %{compile} -mcpu=gfx1100 -O0 -o %t.o && %{run}
; RUN: %{compile} -mcpu=gfx1030 -o %t.o && %{run}
; RUN: %exits 1 %{compile} -mcpu=gfx900 -o %t.o %without=lowerAssemblyJumps
; RUN: %exits 1 %{compile} -mcpu=gfx900 -o %t.o %without=retypeAssemblyOperands
; RUN: %exits 4 %{compile} -mcpu=gfx900 -o %t.o %without=meetScalarConstraints

; RUN: gisel-opt %s -mcpu=gfx900 --emit=asm | FileCheck %s --check-prefix=SCALAR
; RUN: gisel-opt %s -mcpu=gfx900 --emit=asm %without=dropScalarReads -O0 | sed -n '/^scalar:/,/ASMEND/p' | grep readfirstlane
; RUN: sed 's/"=v,r"/"=s,0"/' %s | %exits 1 gisel-opt -mcpu=gfx900 --emit=asm 2>&1 | FileCheck %s --check-prefix=TIED

target triple = "amdgcn-amd-amdhsa"

; Each lane writes the way of the jump, a square, its own number and a high word.
; CHECK: {{^ *}}52 9 0 7 52 9 1 7 52 9 2 7 52 9 3 7{{$}}
; TIED: {{.*}}:[[@LINE+1]]:1: error: in function 'k': a value that differs between lanes cannot be put in a scalar register
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %three = call i32 asm "s_mov_b32 $0, 3", "=s"()
  %kept = callbr i32 asm "s_mov_b32 $0, 50\0As_cmp_eq_u32 $1, 2\0As_cbranch_scc1 ${2:l}\0As_cmp_eq_u32 ${1}, 3\0As_cbranch_scc1 ${3:l} ; $$2",
      "=&s,s,!i,!i,~{scc}"(i32 %three) to label %join [label %first, label %second]
first:
  br label %join
second:
  %more = add i32 %kept, 2
  br label %join
join:
  %way = phi i32 [0, %entry], [1, %first], [%more, %second]
  %float = uitofp i32 %three to float
  %product = fmul float %float, %float
  %uniform = fptoui float %product to i32
  %square = call i32 asm "s_mov_b32 $0, $1", "=s,s"(i32 %uniform)
  %own = call i32 asm "v_mov_b32 $0, $1", "=v,r"(i32 %lane)
  %long = call i128 asm "", "=s,0"(i128 u0x7000000000000000000000000)
  %words = bitcast i128 %long to <4 x i32>
  %a = insertelement <4 x i32> %words, i32 %way, i32 0
  %b = insertelement <4 x i32> %a, i32 %square, i32 1
  %c = insertelement <4 x i32> %b, i32 %own, i32 2
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %c, ptr addrspace(1) %to
  ret void
}

; SCALAR-LABEL: {{^}}scalar:
; SCALAR-NOT: v_
; SCALAR: ; reads s16
define void @scalar(i32 inreg %x) {
  call void asm sideeffect "; reads $0", "s"(i32 %x)
  ret void
}

; SCALAR-LABEL: {{^}}letters:
; SCALAR: ; -5 0x3f800000 0xbc00 0xffffff00 s[{{[0-9]+:[0-9]+}}]
define void @letters(ptr addrspace(8) inreg %buffer) {
  call void asm sideeffect "; $0 $1 $2 $3 $4", "I,A,A,B,s"(i32 -5, float 1.0, half -1.0, i32 -256, ptr addrspace(8) %buffer)
  ret void
}

; SCALAR-LABEL: {{^}}named:
; SCALAR: v_readfirstlane_b32
; SCALAR: ; m0 s{{[0-9]+}} 0x3c00
define void @named(i32 %at, float inreg %x) {
  %y = fmul float %x, %x
  call void asm sideeffect "; $0 $1 $2", "{m0},is,A"(i32 %at, float %y, <2 x half> splat (half 1.0))
  ret void
}

; RUN: gisel-opt %s -mcpu=gfx900 --emit=mir | FileCheck %s --check-prefix=WHOLE
; WHOLE-LABEL: name: passed_on
; WHOLE-NOT: G_UNMERGE_VALUES
; WHOLE: SI_RETURN
define void @passed_on() {
  %tuple = call <8 x i32> asm sideeffect "", "=s"()
  call void asm sideeffect "", "s"(<8 x i32> %tuple)
  ret void
}
