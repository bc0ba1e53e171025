// MLIR's own passes see which ops they may merge or erase.
// RUN: gisel-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: gmir.func @f
// CHECK-NEXT: gmir.load %{{.*}} <load is_volatile i32
// CHECK-NEXT: gmir.instr "S_NOP"
// CHECK-NEXT: %[[SUM:.*]] = gmir.add %
// CHECK-NEXT: %[[EXACT:.*]] = gmir.add nuw
// CHECK-NEXT: gmir.return %[[SUM]], %[[SUM]], %[[EXACT]]
gmir.func @f(%p: !gmir.ptr<1, 64>, %x: i32) -> (i32, i32, i32) {
  %plain = gmir.load %p <load i32 align 4> : !gmir.ptr<1, 64> to i32
  %volatile = gmir.load %p <load is_volatile i32 align 4> : !gmir.ptr<1, 64> to i32
  %copy = gmir.instr removable "COPY"(reg<VGPR0>) : () -> i32
  gmir.instr "S_NOP"(0) : () -> ()
  %a = gmir.add %x, %x : i32
  %b = gmir.add %x, %x : i32
  %c = gmir.add nuw %x, %x : i32
  gmir.return %a, %b, %c : i32, i32, i32
}
