; A function's failure is not blamed on its caller or on its neighbours.

; UNSUPPORTED: asan
; RUN: gisel-compare %s --repeats=1 --batch -o %t | FileCheck %s --check-prefix=BATCH
; RUN: python3 %S/Inputs/columns.py %t/report.csv side scope function outcome stage vgprs total_ms > %t/rows
; RUN: FileCheck %s --check-prefix=STOCK < %t/rows
; RUN: FileCheck %s --check-prefix=OURS < %t/rows

; BATCH: in one process
; BATCH: globalisel total ms 1 {{[0-9.]+ +[0-9.]+ +[0-9.]+$}}
; BATCH: selectiondag total ms 1 {{[0-9.]+ +[0-9.]+ +[0-9.]+$}}

; STOCK: globalisel|file||error|translator|||
; STOCK: globalisel|isolated|bfloat|error|translator|||
; STOCK: globalisel|isolated|caller|compiled||{{[0-9]+}}|{{[0-9.]+}}|

; OURS: ours|file||error|
; OURS: ours|isolated|bfloat|compiled||{{[0-9]+}}|{{[0-9.]+}}|
; OURS: ours|isolated|caller|compiled||{{[0-9]+}}|{{[0-9.]+}}|
; OURS: ours|isolated|no_rule|error|legalizer|||

target triple = "amdgcn-amd-amdhsa"

@value = internal addrspace(1) global i16 7
@table = internal addrspace(1) global ptr addrspace(1) @value

define internal i16 @bfloat(i16 %bits) {
  %a = bitcast i16 %bits to bfloat
  %sum = fadd bfloat %a, %a
  %r = bitcast bfloat %sum to i16
  ret i16 %r
}

define amdgpu_kernel void @caller(i16 %bits, ptr addrspace(5) %slot) {
  ; This is valid only with the target's data layout.
  %masked = call ptr addrspace(5) @llvm.ptrmask(ptr addrspace(5) %slot, i32 -4)
  %r = call i16 @bfloat(i16 %bits)
  %p = load ptr addrspace(1), ptr addrspace(1) @table
  store i16 %r, ptr addrspace(1) %p
  ret void
}

define float @no_rule(float %a) {
  %r = call float @llvm.tan(float %a)
  ret float %r
}
