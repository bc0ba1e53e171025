; Stock llc and clang use our legalizer and its guards once they load the plugin.

; UNSUPPORTED: asan
; RUN: rm -rf %t && split-file %s %t
; DEFINE: %{llc} = llc -load %build/lib/libGISelLLVM.so -global-isel -mcpu=gfx1100 -verify-machineinstrs
; RUN: not llc -global-isel -mcpu=gfx1100 %t/odd.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=STOCK
; RUN: %{llc} %t/odd.ll -o %t/odd.s && gisel-opt %t/odd.ll -mcpu=gfx1100 --emit=asm | diff - %t/odd.s
; RUN: %{llc} -O0 %t/odd.ll -o %t/odd.s && gisel-opt %t/odd.ll -O0 -mcpu=gfx1100 --emit=asm | diff - %t/odd.s
; RUN: %{llc} %S/guards/arithmetic.ll -o %t/arithmetic.s
; RUN: gisel-opt %S/guards/arithmetic.ll -mcpu=gfx1100 --emit=asm | diff - %t/arithmetic.s
; RUN: %{llc} %S/guards/banks.ll -o %t/banks.s
; RUN: gisel-opt %S/guards/banks.ll -mcpu=gfx1100 --emit=asm | diff - %t/banks.s
; RUN: %{llc} %S/guards/before-legalizer.ll -o %t/before-legalizer.s
; RUN: gisel-opt %S/guards/before-legalizer.ll -mcpu=gfx1100 --emit=asm | diff - %t/before-legalizer.s
; RUN: clang-22 -fplugin=%build/lib/libGISelLLVM.so -mllvm -global-isel -target amdgcn-amd-amdhsa -mcpu=gfx1100 \
; RUN:   -nogpulib -O2 -S %t/odd.ll -o - | FileCheck %s --check-prefix=CLANG

; A function with bfloat takes the typed route.
; RUN: %{llc} %S/translate/bfloat.ll -o %t/bfloat.s && gisel-opt %S/translate/bfloat.ll -mcpu=gfx1100 --emit=asm | diff - %t/bfloat.s
; RUN: not --crash %{llc} -gmir-translator=llvm %S/translate/bfloat.ll -o /dev/null 2>&1 | grep 'unable to translate'

; A failure follows -global-isel-abort, and spares the other functions.
; RUN: not %{llc} %t/refused.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=ABORT
; RUN: %{llc} %t/refused.ll -global-isel-abort=2 -pass-remarks-missed='gisel.*' -o %t/refused.s 2>&1 | \
; RUN:   FileCheck %s --check-prefix=FALLBACK --implicit-check-not=fallback
; RUN: FileCheck %s --check-prefix=BOTH < %t/refused.s

; Files of bodies alone, as in LLVM's tests.
; RUN: %{llc} -mtriple=amdgcn -run-pass=gmir-legalizer %t/bodies.mir -o - | FileCheck %s --check-prefix=BODIES
; RUN: gisel-opt -mtriple=amdgcn -mcpu=gfx1100 %t/bodies.mir --emit=mir | FileCheck %s --check-prefix=BODIES

; STOCK: unable to legalize
; CLANG: odd:
; ABORT: error: {{.*}}in function quad {{.*}}: 'gmir.fneg' op operand #0 must be float
; FALLBACK: remark: {{.*}}unable to legalize: 'gmir.fneg'
; FALLBACK: warning: Instruction selection used fallback path for quad
; BOTH: quad:
; BOTH: v_xor_b32_e32 v3, 0x80000000, v3
; BOTH: after:

; BODIES-LABEL: name: add
; BODIES: legalized: true
; BODIES-NOT: s24
; BODIES: (s32) = G_ADD
; BODIES-LABEL: name: compare
; BODIES-NOT: G_SCMP
; BODIES: G_ICMP

;--- odd.ll
target triple = "amdgcn-amd-amdhsa"

define void @odd(ptr addrspace(1) %p, i16 %x) {
  %words = load <21 x i32>, ptr addrspace(1) %p
  %halves = bitcast <21 x i32> %words to <42 x i16>
  %changed = insertelement <42 x i16> %halves, i16 %x, i32 21
  store <42 x i16> %changed, ptr addrspace(1) %p
  %order = call i8 @llvm.scmp(i16 %x, i16 7)
  store volatile i8 %order, ptr addrspace(1) %p
  ret void
}

;--- refused.ll
target triple = "amdgcn-amd-amdhsa"

define ppc_fp128 @quad(ppc_fp128 %x) {
  %r = fneg ppc_fp128 %x
  ret ppc_fp128 %r
}

define i8 @after(i16 %x) {
  %order = call i8 @llvm.scmp(i16 %x, i16 7)
  ret i8 %order
}

;--- bodies.mir
---
name: add
body: |
  bb.0:
    liveins: $vgpr0
    %0:_(s32) = COPY $vgpr0
    %1:_(s24) = G_TRUNC %0
    %2:_(s24) = G_ADD %1, %1
    %3:_(s32) = G_ANYEXT %2
    $vgpr0 = COPY %3
...
---
name: compare
body: |
  bb.0:
    liveins: $vgpr0, $vgpr1
    %0:_(s32) = COPY $vgpr0
    %1:_(s32) = COPY $vgpr1
    %2:_(s32) = G_SCMP %0, %1
    $vgpr0 = COPY %2
...
