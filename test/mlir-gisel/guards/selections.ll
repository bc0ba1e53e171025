; The low byte of a sign-extended half is not sign-extended.
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=obj
; DEFINE: %{run} = gisel-run - k 1 1 out:4:- | %words
; RUN: %{compile} | %{run} | FileCheck %s
; RUN: %{compile} %without=separateSelections | %{run} | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: {{^ *820$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %filling = load volatile i32, ptr addrspace(1) %out
  %half = trunc i32 %filling to i16
  %any = icmp ne i32 %filling, 0
  br i1 %any, label %use, label %done
use:
  %word = sext i16 %half to i32
  %byte = and i32 %word, 255
  %r = shl i32 %byte, 2
  store i32 %r, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
