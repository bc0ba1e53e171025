// gisel-test-faults adds rules that break the laws. Each gives an error that
// names it, and leaves the op as it was.
// RUN: %exits 3 gisel-test-faults legalize lawless %s cycle 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: %exits 3 gisel-test-faults legalize lawless %s other_way_round 2>&1 | FileCheck %s --check-prefix=ROUND
// RUN: %exits 3 gisel-test-faults legalize lawless %s in_place 2>&1 | FileCheck %s --check-prefix=PLACE
// RUN: %exits 3 gisel-test-faults legalize lawless %s wrong_size 2>&1 | FileCheck %s --check-prefix=SIZE
// Without those rules, all four are legalized.
// RUN: gisel-opt %s --gmir-legalize | FileCheck %s --check-prefix=FINE --implicit-check-not=i24 --implicit-check-not=i40
// FINE-COUNT-4: gmir.func

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  gmir.func @cycle(%x: i24, %y: i24) -> i24 {
    // CYCLE: faulty-rules.mlir:[[#@LINE+3]]:10: error: in function 'cycle': rule 'addAsSub' is faulty: it turns add(i24) into sub(i24), which does not rank lower
    // CYCLE: note: the op is: {{.*}} gmir.add
    // CYCLE: note: the rank goes from ({{.*}}) to ({{.*}})
    %r = gmir.add %x, %y : i24
    gmir.return %r : i24
  }

  // The step from sub to add descends, so the way back is the one to blame.
  // ROUND: rule 'addAsSub' is faulty
  gmir.func @other_way_round(%x: i24, %y: i24) -> i24 {
    %r = gmir.sub %x, %y : i24
    gmir.return %r : i24
  }

  // PLACE: rule 'repeatItself' is faulty: it turns mul(i24) into mul(i24)
  // PLACE: gmir.func @in_place
  // PLACE: gmir.mul
  // PLACE-NOT: gmir.mul
  gmir.func @in_place(%x: i24, %y: i24) -> i24 {
    %r = gmir.mul %x, %y : i24
    gmir.return %r : i24
  }

  // SIZE: rule 'loseBits' is faulty: its values do not fit the op's results
  gmir.func @wrong_size(%x: i40, %y: i40) -> i40 {
    %r = gmir.xor %x, %y : i40
    gmir.return %r : i40
  }
}
