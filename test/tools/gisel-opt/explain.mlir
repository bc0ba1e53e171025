// RUN: gisel-opt %s --explain -mcpu=gfx1100 2>&1 | FileCheck %s
// RUN: gisel-opt %s --explain=json --emit=asm --explain-file=%t.json --rewrite-counts=%t.counts | grep v_add_co_u32
// RUN: python3 -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON
// RUN: grep -x '{"legal":0,"sum":7}' %t.counts
// The tree also leads to an op that has no rule.
// RUN: sed 's/gmir.add %%x, %%x/gmir.ftan %%x/; s/i48/f16/' %s | sed 's/i48/f16/g' | %exits 2 gisel-opt -x mlir --explain 2>&1 | FileCheck %s --check-prefix=GAP

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  // CHECK: explain.mlir:[[#@LINE+9]]:10: in function 'sum':
  // CHECK-NEXT: {{^  }}add(vector<3xi48>): splitLanes, rank (tier
  // CHECK-NEXT: {{^    }}3 x add(i48): widenAny, rank
  // CHECK-NEXT: {{^      }}add(i64): narrowSum, rank
  // CHECK-NEXT: {{^        }}uaddo(i32, i1): legal
  // CHECK-NEXT: {{^        }}uadde(i32, i1): legal
  // JSON: "location":"{{[^"]*}}explain.mlir:[[#@LINE+3]]:10","op":"add(vector<3xi48>)","action":"splitLanes","applied":true,"rank":[{{[0-9,]+}}],"creates":[{"count":3,"op":"add(i48)"
  // GAP: ftan(f32): no rule
  gmir.func @sum(%x: vector<3xi48>) -> vector<3xi48> {
    %r = gmir.add %x, %x : vector<3xi48>
    gmir.return %r : vector<3xi48>
  }

  // CHECK: function 'legal' has no illegal op
  gmir.func @legal(%x: i32) -> i32 {
    gmir.return %x : i32
  }
}
