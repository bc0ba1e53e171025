// RUN: printf '\377\377\377\377' > %t.in

// RUN: rm -f %t.out
// RUN: %exits 1 gisel-run %s wraps 1 1 in:%t.in out:4:%t.out 2>&1 | FileCheck %s --check-prefix=WRAPS
// RUN: test ! -e %t.out
// RUN: gisel-run %s unobserved 1 1 in:%t.in out:4:%t.out
// RUN: od -An -tx1 %t.out | FileCheck %s --check-prefix=UNOBSERVED
// RUN: %exits 1 gisel-run %s indexed 4 2 out:3:%t.out 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: %exits 1 gisel-run %s divides 1 1 in:%t.in 2>&1 | FileCheck %s --check-prefix=DIVIDES
// RUN: %exits 1 gisel-run %s spins 1 1 --max-steps=1000 2>&1 | FileCheck %s --check-prefix=SPINS

// An output buffer starts as 0xCD, and an inout one as its file.
// RUN: gisel-run %s indexed 2 1 out:3:%t.out && od -An -tx1 %t.out | FileCheck %s --check-prefix=OUT
// RUN: gisel-run %s indexed 3 3 inout:%t.in:%t.out && od -An -tx1 %t.out | FileCheck %s --check-prefix=INOUT
// OUT: 00 01 cd
// INOUT: 00 01 02 ff

// Undefined bits depend on the seed, and on nothing else.
// RUN: gisel-run %s undefined 1 1 out:8:%t.a --seed=1 && gisel-run %s undefined 1 1 out:8:%t.b --seed=1
// RUN: gisel-run %s undefined 1 1 out:8:%t.c --seed=2
// RUN: cmp %t.a %t.b && not cmp %t.a %t.c && cmp -n 1 %t.a %t.c

// RUN: %exits 1 gisel-run %s nowhere 1 1 2>&1 | FileCheck %s --check-prefix=ENTRY
// RUN: %exits 1 gisel-run %s wraps 1 1 in:%t.in 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: %exits 2 gisel-run %s wraps 3 2
// RUN: %exits 2 gisel-run %s wraps 1 1 sideways:%t.in
// RUN: %exits 2 gisel-run %s
// ENTRY: error: there is no function 'nowhere'
// COUNT: error: 'wraps' is not an amdhsa kernel that takes 1 buffers

!global = !gmir.ptr<1, 64>

gmir.func @wraps(%in: !global, %out: !global) {
  %x = gmir.load %in <load i32 align 4> : !global to i32
  // WRAPS: reports.mlir:[[#@LINE+1]]:8: error: the operands of this op break its flags (nuw)
  %r = gmir.add nuw %x, %x : i32
  // WRAPS: reports.mlir:[[#@LINE+1]]:3: note: this op stores that poison
  gmir.store %r, %out <store i32 align 4> : i32, !global
  gmir.return
}

// Poison that nobody reads is no fault, even in the same word.
// UNOBSERVED: ff ff 00 00
gmir.func @unobserved(%in: !global, %out: !global) {
  %x = gmir.load %in <load i16 align 4> : !global to i16
  %poison = gmir.add nuw %x, %x : i16
  %both = gmir.merge_values %x, %poison : i16 to i32
  %mask = gmir.constant 0xffff : i32
  %r = gmir.and %both, %mask : i32
  gmir.store %r, %out <store i32 align 4> : i32, !global
  gmir.return
}

// OUTSIDE: error: an access to 1 bytes at offset 3 lies outside buffer 0, which has 3
// OUTSIDE: remark: in invocation 3
gmir.func @indexed(%out: !global) {
  %lane = gmir.intrinsic pure "llvm.amdgcn.workitem.id.x"() : () -> i32
  %group = gmir.intrinsic pure "llvm.amdgcn.workgroup.id.x"() : () -> i32
  %sum = gmir.add %lane, %group : i32
  %both = gmir.mul %lane, %group : i32
  %id = gmir.add %sum, %both : i32
  %at = gmir.ptr_add %out, %id : !global, i32
  gmir.store %id, %at <store i8 align 1> : i32, !global
  gmir.return
}

// DIVIDES: error: division by zero
gmir.func @divides(%in: !global) {
  %zero = gmir.constant 0 : i24
  %r = gmir.udiv %zero, %zero : i24
  gmir.return
}

// SPINS: error: the kernel has run more ops than --max-steps
gmir.func @spins() {
  gmir.br ^loop
^loop:
  gmir.br ^loop
}

gmir.func @undefined(%out: !global) {
  %x = gmir.constant 7 : i8
  %r = gmir.anyext %x : i8 to i64
  gmir.store %r, %out <store i64 align 8> : i64, !global
  gmir.return
}
