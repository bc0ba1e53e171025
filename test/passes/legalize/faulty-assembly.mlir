// A target whose `assemble` would never return is stopped, and so is one that builds an illegal op.
// RUN: %exits 3 gisel-test-faults legalize recursion %s swap 2>&1 | FileCheck %s --check-prefix=RECURSION
// RUN: not --crash gisel-test-faults legalize loop %s swap 2>&1 | FileCheck %s --check-prefix=LOOP
// RUN: %exits 3 gisel-test-faults legalize illegal %s swap 2>&1 | FileCheck %s --check-prefix=ILLEGAL
// RUN: gisel-test-faults legalize none %s swap | FileCheck %s --check-prefix=FINE
// RECURSION: error: in function 'swap': write-out is faulty: it cannot build this value
// LOOP: write-out is faulty: it creates ops without end
// ILLEGAL: error: in function 'swap': the legalizer is faulty: it leaves ctlz(i32, i32), which is illegal
// FINE: gmir.return

gmir.func @swap(%x: i32) -> i32 {
  %v = gmir.bitcast %x : i32 to vector<4xi8>
  %s = gmir.shuffle_vector %v, %v [2, 0, 1, 3] : vector<4xi8> to vector<4xi8>
  %r = gmir.bitcast %s : vector<4xi8> to i32
  gmir.return %r : i32
}
