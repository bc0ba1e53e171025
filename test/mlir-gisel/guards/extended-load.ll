; LLVM's combiner would turn the sign-extending load into a zero-extending one.
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 --emit=gmir | FileCheck %s
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 --emit=gmir %without=skipCombiners | not FileCheck %s

; CHECK-LABEL: @signed
; CHECK: gmir.sextload
define {i32, i64} @signed(ptr addrspace(1) %p) {
  %byte = load i8, ptr addrspace(1) %p
  %half = sext i8 %byte to i16
  %long = zext i16 %half to i64
  %word = sext i16 %half to i32
  %first = insertvalue {i32, i64} poison, i32 %word, 0
  %r = insertvalue {i32, i64} %first, i64 %long, 1
  ret {i32, i64} %r
}

; CHECK-LABEL: @wide
; CHECK-NOT: gmir.zextload
; CHECK: gmir.sext {{.*}} i64 to i128
define {i216, i320} @wide(ptr addrspace(1) %p) {
  %long = load i64, ptr addrspace(1) %p
  %middle = sext i64 %long to i128
  %signed = sext i128 %middle to i216
  %unsigned = zext i128 %middle to i320
  %first = insertvalue {i216, i320} poison, i216 %signed, 0
  %r = insertvalue {i216, i320} %first, i320 %unsigned, 1
  ret {i216, i320} %r
}
