// RUN: %mlir-opt %s --canonicalize='test-convergence' | FileCheck %s
// RUN: %mlir-opt %s --canonicalize='test-convergence top-down=false' | FileCheck %s

// CHECK-LABEL: @round_trip
// CHECK-NEXT: gmir.return %arg0
gmir.func @round_trip(%x: vector<3xi16>) -> vector<3xi16> {
  %a = gmir.bitcast %x : vector<3xi16> to vector<2xi24>
  %b = gmir.bitcast %a : vector<2xi24> to i48
  %c = gmir.bitcast %b : i48 to vector<3xi16>
  gmir.return %c : vector<3xi16>
}

// CHECK-LABEL: @two_casts
// CHECK-NEXT: gmir.bitcast %arg0 : vector<3xi16> to i48
// CHECK-NEXT: gmir.return
gmir.func @two_casts(%x: vector<3xi16>) -> i48 {
  %a = gmir.bitcast %x : vector<3xi16> to vector<2xi24>
  %b = gmir.bitcast %a : vector<2xi24> to i48
  gmir.return %b : i48
}

// CHECK-LABEL: @shuffles
// CHECK-NEXT: %[[TWICE:.*]] = gmir.shuffle_vector %arg0, %arg0{{.*}}[2, 0, 1]
// CHECK-NEXT: gmir.return %arg0, %[[TWICE]]
gmir.func @shuffles(%x: vector<3xf32>) -> (vector<3xf32>, vector<3xf32>) {
  %a = gmir.shuffle_vector %x, %x [1, 2, 0] : vector<3xf32> to vector<3xf32>
  %undone = gmir.shuffle_vector %a, %a [2, 0, 1] : vector<3xf32> to vector<3xf32>
  %twice = gmir.shuffle_vector %a, %a [1, 2, 0] : vector<3xf32> to vector<3xf32>
  gmir.return %undone, %twice : vector<3xf32>, vector<3xf32>
}

// CHECK-LABEL: @constant
// CHECK-NEXT: gmir.constant 513 : i16
// CHECK-NEXT: gmir.return
gmir.func @constant() -> i16 {
  %one = gmir.constant 1 : i8
  %two = gmir.constant 2 : i8
  %v = gmir.build_vector %one, %two : i8 to vector<2xi8>
  %r = gmir.bitcast %v : vector<2xi8> to i16
  gmir.return %r : i16
}

// CHECK-LABEL: @members
// CHECK-NEXT: %[[NEW:.*]] = gmir.build_aggregate (%arg0, %arg2)
// CHECK-NEXT: gmir.return %arg0, %[[NEW]]
gmir.func @members(%x: i7, %y: bf16, %z: bf16) -> (i7, !gmir.struct<i7, bf16>) {
  %s = gmir.build_aggregate (%x, %y) : (i7, bf16) -> !gmir.struct<i7, bf16>
  %t = gmir.insertvalue %z, %s[1] : bf16 into !gmir.struct<i7, bf16>
  %m = gmir.extractvalue %t[0] : !gmir.struct<i7, bf16> to i7
  gmir.return %m, %t : i7, !gmir.struct<i7, bf16>
}

// CHECK-LABEL: @padding
// CHECK-NEXT: gmir.repack (%arg0, %arg1)
// CHECK-NEXT: gmir.return
!padded = !gmir.struct<i8, !gmir.padding<3>, i32>
gmir.func @padding(%x: i8, %y: i32) -> !padded {
  %none = gmir.implicit_def : !padded
  %a = gmir.insertvalue %x, %none[0] : i8 into !padded
  %b = gmir.insertvalue %y, %a[2] : i32 into !padded
  gmir.return %b : !padded
}

// One fold makes the index a constant, and the next sees through the access.
// CHECK-LABEL: @folded_index
// CHECK-NEXT: %[[ONE:.*]] = gmir.constant 1 : i32
// CHECK-NEXT: gmir.build_vector %arg1, %[[ONE]]
// CHECK-NEXT: gmir.return
gmir.func @folded_index(%x: i32, %y: i32) -> vector<2xi32> {
  %v = gmir.build_vector %x, %y : i32 to vector<2xi32>
  %wide = gmir.constant 1 : i64
  %i = gmir.trunc %wide : i64 to i32
  %lane = gmir.extract_vector_elt %v[%i] : vector<2xi32>, i32
  %r = gmir.build_vector %lane, %i : i32 to vector<2xi32>
  gmir.return %r : vector<2xi32>
}

// Definitions may form a cycle where no path leads.
// CHECK-LABEL: @cycle
// CHECK-NEXT: gmir.return %arg0
gmir.func @cycle(%x: i32) -> i32 {
  gmir.return %x : i32
^dead:
  %a = gmir.bitcast %b : f32 to i32
  %b = gmir.bitcast %a : i32 to f32
  gmir.return %a : i32
}
