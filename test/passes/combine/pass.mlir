// RUN: gisel-opt %s --gmir-combine | FileCheck %s
// RUN: gisel-opt %s --gmir-combine | gisel-opt --gmir-combine | FileCheck %s

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {

// CHECK-LABEL: @cancelled
// CHECK-NEXT: gmir.return %arg0
gmir.func @cancelled(%x: i77, %y: i77) -> i77 {
  %sum = gmir.add %x, %y : i77
  %r = gmir.sub %sum, %y : i77
  gmir.return %r : i77
}

// CHECK-LABEL: @known_bits
// CHECK-NEXT: %[[WIDE:.*]] = gmir.zext %arg0
// CHECK-NEXT: gmir.return %[[WIDE]]
gmir.func @known_bits(%x: i8) -> i32 {
  %wide = gmir.zext %x : i8 to i32
  %mask = gmir.constant 511 : i32
  %r = gmir.and %wide, %mask : i32
  gmir.return %r : i32
}

// CHECK-LABEL: @factored
// CHECK-NEXT: gmir.add
// CHECK-NEXT: gmir.mul
// CHECK-NEXT: gmir.return
gmir.func @factored(%x: i32, %y: i32, %z: i32) -> i32 {
  %first = gmir.mul %x, %y : i32
  %second = gmir.mul %x, %z : i32
  %r = gmir.add %first, %second : i32
  gmir.return %r : i32
}

// The products stay, so the same identity would only add an op.
// CHECK-LABEL: @dearer
// CHECK-NEXT: gmir.mul
// CHECK-NEXT: gmir.mul
// CHECK-NEXT: gmir.add
// CHECK-NEXT: gmir.return
gmir.func @dearer(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %first = gmir.mul %x, %y : i32
  %second = gmir.mul %x, %z : i32
  %r = gmir.add %first, %second : i32
  gmir.return %r, %first, %second : i32, i32, i32
}

// Minus zero plus zero is not minus zero.
// CHECK-LABEL: @signed_zero
// CHECK: gmir.fadd
gmir.func @signed_zero(%x: f32) -> f32 {
  %zero = gmir.fconstant 0.0 : f32 as f32
  %r = gmir.fadd %x, %zero : f32
  gmir.return %r : f32
}

// CHECK-LABEL: @across_blocks
// CHECK: gmir.udiv
// CHECK-NOT: gmir.udiv
// CHECK: gmir.return
gmir.func @across_blocks(%x: i32, %y: i32) -> (i32, i32) {
  %first = gmir.udiv %x, %y : i32
  gmir.br ^next
^next:
  %second = gmir.udiv %x, %y : i32
  gmir.return %first, %second : i32, i32
}

}
