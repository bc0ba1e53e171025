// RUN: gisel-opt %s --explain --rewrite-counts=%t.counts --count-artifacts | FileCheck %s
// RUN: FileCheck %s --check-prefix=COUNTS < %t.counts
// RUN: gisel-opt %s --explain=json | FileCheck %s --check-prefix=JSON
// RUN: %exits 1 gisel-opt %s --emit=legal --count-artifacts 2>&1 | grep 'needs --rewrite-counts'
// COUNTS: {"halves":{"assembled":0,"forwarded":1,"kept":1,"read through":0,"rewrites":0},"swap":{"assembled":1,"forwarded":1,"kept":0,"read through":2,"rewrites":0}}
// JSON: "fate": "assembled"

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  gmir.func @swap(%x: i32) -> (i32, i32) {
    // CHECK: bitcast(vector<4xi8>, i32): write-out, read through
    %v = gmir.bitcast %x : i32 to vector<4xi8>
    // CHECK: shuffle_vector({{.*}}): write-out, read through
    %s = gmir.shuffle_vector %v, %v [2, 0, 1, 3] : vector<4xi8> to vector<4xi8>
    // CHECK: bitcast(i32, vector<4xi8>): write-out, assembled
    // CHECK-NEXT: legal
    %r = gmir.bitcast %s : vector<4xi8> to i32
    // CHECK: bitcast(i32, vector<4xi8>): write-out, forwarded
    %same = gmir.bitcast %v : vector<4xi8> to i32
    gmir.return %r, %same : i32, i32
  }

  // A legal one is shown unless it stays.
  gmir.func @halves(%x: i32, %y: i32) -> (i32, i64) {
    %both = gmir.merge_values %x, %y : i32 to i64
    // CHECK-NEXT: in function 'halves'
    // CHECK-NEXT: trunc(i32, i64): legal, forwarded
    // CHECK-NOT: halves
    %low = gmir.trunc %both : i64 to i32
    gmir.return %low, %both : i32, i64
  }
}
