// RUN: gisel-opt %s --gmir-legalize="triple=amdgcn-amd-amdhsa cpu=gfx1030" -o %t
// RUN: grep -v 'gmir.constant\|gmir.bitcast\|gmir.ptr_add' %t | FileCheck %s
// RUN: gisel-opt %t --gmir-legalize | diff %t -

!global = !gmir.ptr<1, 64>
!local = !gmir.ptr<3, 32>
!private = !gmir.ptr<5, 32>

// The flag would not hold with garbage above bit 27.
// CHECK-LABEL: @widening_drops_flags
// CHECK-NEXT: gmir.sub %arg0, %arg1 : i32
gmir.func @widening_drops_flags(%x: i27, %y: i27) -> i27 {
  %r = gmir.sub nuw %x, %y : i27
  gmir.return %r : i27
}

// CHECK-LABEL: @halves_stay_packed
// CHECK-COUNT-2: gmir.fadd nnan %{{.*}} : vector<2xf16>
// CHECK-NEXT: gmir.fadd nnan %{{.*}} : f16
// CHECK-NEXT: gmir.return
gmir.func @halves_stay_packed(%x: vector<5xf16>, %y: vector<5xf16>) -> vector<5xf16> {
  %r = gmir.fadd nnan %x, %y : vector<5xf16>
  gmir.return %r : vector<5xf16>
}

// CHECK-LABEL: @bytes_stay_packed
// CHECK-COUNT-2: gmir.xor %{{.*}} : i32
// CHECK-NEXT: gmir.return
gmir.func @bytes_stay_packed(%x: vector<7xi8>, %y: vector<7xi8>) -> vector<7xi8> {
  %r = gmir.xor %x, %y : vector<7xi8>
  gmir.return %r : vector<7xi8>
}

// CHECK-LABEL: @byte_shuffle
// CHECK-NEXT: gmir.intrinsic pure "llvm.amdgcn.perm"
// CHECK-NEXT: gmir.return
gmir.func @byte_shuffle(%x: vector<4xi8>, %y: vector<4xi8>) -> vector<4xi8> {
  %r = gmir.shuffle_vector %x, %y [3, 5, 0, 6] : vector<4xi8> to vector<4xi8>
  gmir.return %r : vector<4xi8>
}

// CHECK-LABEL: @constant_shift
// CHECK-NEXT: gmir.fshr %arg2, %arg1
// CHECK-NEXT: gmir.lshr %arg2
// CHECK-NEXT: gmir.return
gmir.func @constant_shift(%a: i32, %b: i32, %c: i32) -> (i32, i32) {
  %x = gmir.merge_values %a, %b, %c : i32 to i96
  %by = gmir.constant 37 : i96
  %r = gmir.lshr %x, %by : i96, i96
  %words:3 = gmir.unmerge_values %r : i96 to i32
  gmir.return %words#0, %words#1 : i32, i32
}

// An access never grows, and each address space has its own limits.
// CHECK-LABEL: @accesses
// CHECK: gmir.load %{{.*}} <load vector<3xi32> align 16>
// CHECK: gmir.zextload %{{.*}} <load i16 align 4>
// CHECK-COUNT-3: gmir.store %{{.*}} <store i32 align {{.*}}> : i32, !gmir.ptr<5, 32>
// CHECK: gmir.store %{{.*}} <store i16 align 4> : i32, !gmir.ptr<5, 32>
// CHECK: gmir.store %{{.*}} <store vector<3xi32> align 4> : vector<3xi32>, !gmir.ptr<3, 32>
gmir.func @accesses(%g: !global, %p: !private, %l: !local) {
  %v = gmir.load %g <load vector<7xi16> align 16> : !global to vector<7xi16>
  gmir.store %v, %p <store vector<7xi16> align 16> : vector<7xi16>, !private
  gmir.store %v, %l <store vector<7xi16> align 4> : vector<7xi16>, !local
  gmir.return
}

// The bits that fill up the last byte are zeros.
// CHECK-LABEL: @odd_store
// CHECK-NEXT: %[[MASKED:.*]] = gmir.and
// CHECK-NEXT: gmir.store %[[MASKED]], %{{.*}} <store i16 align 2>
gmir.func @odd_store(%x: i13, %p: !global) {
  gmir.store %x, %p <store i13 align 2> : i13, !global
  gmir.return
}

// LLVM's selector mishandles a merge or an unmerge of 16-bit pieces.
// CHECK-LABEL: @halves
// CHECK-NEXT: gmir.trunc
// CHECK-NEXT: gmir.lshr
// CHECK-NEXT: gmir.trunc
// CHECK-NEXT: gmir.build_vector
// CHECK-NEXT: gmir.return
gmir.func @halves(%pair: vector<2xi16>, %x: i16, %y: i16) -> (i16, i16, i32) {
  %halves:2 = gmir.unmerge_values %pair : vector<2xi16> to i16
  %word = gmir.merge_values %x, %y : i16 to i32
  gmir.return %halves#0, %halves#1, %word : i16, i16, i32
}
