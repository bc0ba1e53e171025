// RUN: gisel-opt %s --gmir-legalize="triple=amdgcn-amd-amdhsa cpu=gfx1030" -o %t
// RUN: FileCheck %s < %t
// A second run changes nothing.
// RUN: gisel-opt %t --gmir-legalize | diff %t -

!pair = !gmir.struct<f32, !gmir.array<2 x vector<3xf16>>>

// Each member keeps its kind, and moving one costs nothing.
// CHECK-LABEL: gmir.func @swap
// CHECK-SAME: (%[[F:.*]]: f32, %[[A:.*]]: vector<2xf16>, %[[B:.*]]: f16, %[[C:.*]]: vector<2xf16>, %[[D:.*]]: f16)
// CHECK-NEXT: gmir.return %[[F]], %[[C]], %[[D]], %[[A]], %[[B]]
gmir.func @swap(%s: !pair) -> !pair {
  %x = gmir.extractvalue %s[1, 0] : !pair to vector<3xf16>
  %y = gmir.extractvalue %s[1, 1] : !pair to vector<3xf16>
  %t = gmir.insertvalue %x, %s[1, 1] : vector<3xf16> into !pair
  %r = gmir.insertvalue %y, %t[1, 0] : vector<3xf16> into !pair
  gmir.return %r : !pair
}

// CHECK-LABEL: gmir.func @caller
// CHECK-NEXT: %[[R:.*]]:5 = gmir.call @swap
// CHECK-NEXT: gmir.return %[[R]]#0 : f32
gmir.func @caller(%s: !pair) -> f32 {
  %r = gmir.call @swap(%s) : (!pair) -> !pair
  %f = gmir.extractvalue %r[0] : !pair to f32
  gmir.return %f : f32
}

// Seven bytes cross a block in two words, and the one that nobody reads goes.
// CHECK-LABEL: gmir.func @bytes
// CHECK-SAME: (%{{.*}}: i1, %{{.*}}: i32, %[[X:.*]]: i32, %{{.*}}: i32, %[[Y:.*]]: i32) -> i32
// CHECK-NEXT: gmir.brcond %{{.*}}, ^bb1(%[[X]] : i32), ^bb1(%[[Y]] : i32)
gmir.func @bytes(%c: i1, %x: vector<7xi8>, %y: vector<7xi8>) -> i8 {
  gmir.brcond %c, ^join(%x : vector<7xi8>), ^join(%y : vector<7xi8>)
^join(%v: vector<7xi8>):
  %four = gmir.constant 4 : i32
  %r = gmir.extract_vector_elt %v[%four] : vector<7xi8>, i32
  gmir.return %r : i8
}

// CHECK-LABEL: gmir.func @unreachable_cycle
// CHECK-NEXT: gmir.return
// CHECK-NEXT: }
gmir.func @unreachable_cycle() {
  gmir.return
^dead:
  %a = gmir.bitcast %b : vector<3xi8> to i24
  %b = gmir.bitcast %a : i24 to vector<3xi8>
  gmir.br ^dead
}
