; The combiner runs on both targets unless the level is 0, and is reported.
; DEFINE: %{amdgpu} = gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; DEFINE: %{opencl} = gisel-opt %s -mtriple=spirv64

; RUN: %{opencl} --emit=asm | grep -c OpIMul | grep -x 1
; RUN: %{opencl} -O0 --emit=asm | grep -c OpIMul | grep -x 2

; RUN: %{amdgpu} --explain | FileCheck %s --check-prefix=TEXT
; RUN: %{opencl} --explain | FileCheck %s --check-prefix=TEXT
; RUN: %{amdgpu} -O0 --explain | not grep combine
; TEXT: in function 'products':
; TEXT: add(i32): combine factorOut

; RUN: %{amdgpu} --explain=json | FileCheck %s --check-prefix=JSON
; JSON: "combines"
; JSON: factorOut

; RUN: %{amdgpu} --validate | grep 'no result changed'

define i32 @products(i32 %x, i32 %y, i32 %z) {
  %first = mul i32 %x, %y
  %second = mul i32 %x, %z
  %r = add i32 %first, %second
  ret i32 %r
}
