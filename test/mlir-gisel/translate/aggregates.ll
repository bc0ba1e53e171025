; Float kinds and aggregates reach gmir as what they are.

; RUN: gisel-opt %s -O0 --emit=gmir | gisel-opt | FileCheck %s

target triple = "spirv64"

%S = type { bfloat, [2 x <3 x half>] }

; CHECK: gmir.global constant @one <!gmir.struct<i8, !gmir.padding<1>, bf16> align 2> in 2 bytes [7, 0, -128, 63]
@one = addrspace(2) constant { i8, bfloat } { i8 7, bfloat 1.0 }, align 2

; CHECK-LABEL: gmir.func @values
; CHECK-SAME: !gmir.struct<bf16, !gmir.array<2 x vector<3xf16>>>
; CHECK-SAME: {gmir.byval = #gmir.object<i32 align 4>}
; CHECK: gmir.load {{.*}} <load !gmir.struct<bf16, !gmir.padding<6>, !gmir.array<2 x !gmir.struct<vector<3xf16>, !gmir.padding<2>>>> align 8>
; CHECK: gmir.select {{.*}} : i1, !gmir.struct<bf16,
; CHECK: gmir.call @values
; CHECK: ^bb{{[0-9]}}(%{{.*}}: !gmir.struct<bf16,
; CHECK: gmir.store {{.*}} <store !gmir.struct<bf16, !gmir.padding<6>,
define %S @values(%S %s, ptr byval(i32) %p, i1 %c) {
entry:
  %loaded = load %S, ptr %p
  %chosen = select i1 %c, %S %s, %S %loaded
  br i1 %c, label %call, label %done
call:
  %called = call %S @values(%S %chosen, ptr byval(i32) %p, i1 false)
  br label %done
done:
  %r = phi %S [ %chosen, %entry ], [ %called, %call ]
  store %S %r, ptr %p
  ret %S %r
}

; CHECK-LABEL: gmir.func @results
; CHECK: gmir.smulo {{.*}} : i7
; CHECK-NEXT: gmir.build_aggregate {{.*}} -> !gmir.struct<i7, i1>
; CHECK-NEXT: gmir.ffrexp {{.*}} : bf16, i32
; CHECK-NEXT: gmir.build_aggregate {{.*}} -> !gmir.struct<bf16, i32>
; CHECK-NEXT: gmir.fsincos {{.*}} : f16
; CHECK-NEXT: gmir.build_aggregate {{.*}} -> !gmir.struct<f16, f16>
; CHECK-NEXT: gmir.atomic_cmpxchg_with_success {{.*}} atomic seq_cst, acquire
; CHECK-NEXT: gmir.build_aggregate {{.*}} -> !gmir.struct<i32, i1>
define void @results(i7 %i, bfloat %b, half %h, ptr addrspace(1) %p, i32 %x) {
  call { i7, i1 } @llvm.smul.with.overflow(i7 %i, i7 %i)
  call { bfloat, i32 } @llvm.frexp.bf16.i32(bfloat %b)
  call { half, half } @llvm.sincos(half %h)
  cmpxchg ptr addrspace(1) %p, i32 %x, i32 %x seq_cst acquire
  ret void
}
