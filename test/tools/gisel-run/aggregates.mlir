// An access to an aggregate skips its padding, before and after legalization.

// RUN: printf 'abcdefgh' > %t.in
// RUN: gisel-run %s k 1 1 in:%t.in out:8:%t.out && od -An -tx1 %t.out | FileCheck %s
// RUN: gisel-opt %s --gmir-legalize -o %t.mlir
// RUN: gisel-run %t.mlir k 1 1 in:%t.in out:8:%t.out && od -An -tx1 %t.out | FileCheck %s

// CHECK: 01 cd 65 66 67 cd cd cd

!global = !gmir.ptr<1, 64>
!value = !gmir.struct<i1, i24>

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  gmir.func @k(%in: !global, %out: !global) {
    %x = gmir.load %in <load !gmir.struct<i1, !gmir.padding<3>, i24> align 4> : !global to !value
    gmir.store %x, %out <store !gmir.struct<i1, !gmir.padding<1>, i24> align 4> : !value, !global
    gmir.return
  }
}
