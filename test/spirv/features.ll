; Only what is used is declared, and what -mattr takes away is not used.

; DEFINE: %{shader} = gisel-opt %s -mtriple=spirv-unknown-vulkan1.3-compute --emit=asm
; DEFINE: %{check} = FileCheck %s --implicit-check-not=OpCapability --implicit-check-not=Carry --implicit-check-not=Extended
; RUN: %{shader} | %{check} --check-prefixes=SHADER,ALL,CARRY
; RUN: %{shader} -mattr=-int8,-int16,-int64,-carry,-extended-multiply | %{check} --check-prefix=SHADER
; RUN: gisel-opt %s -mtriple=spirv64 --emit=asm | %{check} --check-prefixes=KERNEL,ALL
; RUN: gisel-opt %s -mtriple=spirv64 -mattr=+carry,+extended-multiply --emit=asm | %{check} --check-prefixes=KERNEL,ALL,CARRY
; RUN: gisel-opt %s -mtriple=spirv32 -mattr=-int8,-int16,-int64 --emit=asm | %{check} --check-prefix=KERNEL

; SHADER: OpCapability Shader
; SHADER: OpCapability Linkage
; KERNEL: OpCapability Addresses
; KERNEL: OpCapability Linkage
; KERNEL: OpCapability Kernel
; ALL: OpCapability Float16
; ALL: OpCapability Int64
; ALL: OpCapability Int16
; ALL: OpCapability Int8
; CARRY: OpIAddCarry
; CARRY: OpUMulExtended

define half @narrow(i8 %a, i16 %b, i64 %c) {
  %wide = sext i8 %a to i64
  %sum = add i64 %wide, %c
  %short = trunc i64 %sum to i16
  %product = mul i16 %short, %b
  %r = sitofp i16 %product to half
  ret half %r
}

define { i32, i1 } @add(i32 %a, i32 %b) {
  %r = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %r
}

define { i32, i1 } @multiply(i32 %a, i32 %b) {
  %r = call { i32, i1 } @llvm.umul.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %r
}
