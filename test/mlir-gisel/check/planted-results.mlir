// The prover refutes wrong rules, and validation names them.

// RUN: %exits 3 gisel-test-faults prove dropCarry | FileCheck %s --check-prefix=CARRY
// RUN: %exits 3 gisel-test-faults prove keepFlags | FileCheck %s --check-prefix=FLAGS
// RUN: %exits 3 gisel-test-faults prove swapLanes | FileCheck %s --check-prefix=LANES
// RUN: %exits 3 gisel-test-faults prove missOneValue | FileCheck %s --check-prefix=RARE
// CARRY: dropCarry refuted add(i64) for gfx1100: on (0x{{.*}}, 0x{{.*}}), result 0 is 0x{{.*}}, not 0x
// FLAGS: keepFlags refuted add(i24) nuw for gfx1100: {{.*}} (poison), not 0x
// LANES: swapLanes refuted sub(vector<3xi32>) for gfx1100
// RARE: missOneValue refuted umin(i24) for gfx1100: on (0xABCDEF,

// RUN: %exits 3 gisel-test-faults prove-nothing none | FileCheck %s --check-prefix=MISSING
// MISSING: error: the rule narrowSum is missing

// RUN: gisel-test-faults validate none %s sum > /dev/null
// RUN: %exits 3 gisel-test-faults validate dropCarry %s sum 2>&1 | FileCheck %s --check-prefix=SUM
gmir.func @sum(%x: vector<2xi48>, %y: vector<2xi48>) -> vector<2xi48> {
  // The faulty rule is the third of its chain.
  // SUM: planted-results.mlir:[[#@LINE+1]]:8: error: in function 'sum': rule 'dropCarry' changes the result of add(i64)
  %r = gmir.add %x, %y : vector<2xi48>
  gmir.return %r : vector<2xi48>
}

// Only the function's own values show this fault.
// RUN: %exits 3 gisel-test-faults validate missOneValue %s rare 2>&1 | FileCheck %s --check-prefix=OWN
// OWN: rule 'missOneValue' changes the result of umin(i24): on (0xABCDEF,
gmir.func @rare(%x: i24) -> i24 {
  %bits = gmir.constant 0xabcdef : i24
  %zero = gmir.xor %x, %x : i24
  %value = gmir.or %zero, %bits : i24
  %r = gmir.umin %value, %x : i24
  gmir.return %r : i24
}
