// gmir that has no machine state compiles with the stock calling convention.
// RUN: gisel-opt %s -verify-machineinstrs --emit=asm | FileCheck %s
// RUN: gisel-opt %s -verify-machineinstrs -O0 --emit=obj -o /dev/null
// Legalized first, it gives the same arithmetic.
// RUN: gisel-opt %s --gmir-legalize | gisel-opt -x mlir -verify-machineinstrs --emit=asm | FileCheck %s

!pair = !gmir.struct<i48, vector<3xbf16>>

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  // CHECK-LABEL: choose:
  // CHECK: {{v_cmpx|s_and_saveexec}}
  // CHECK: v_add_co_u32
  // CHECK: s_setpc_b64
  gmir.func @choose(%c: i1, %s: !pair) -> !pair {
    gmir.brcond %c, ^double, ^join(%s : !pair)
  ^double:
    %x = gmir.extractvalue %s[0] : !pair to i48
    %v = gmir.extractvalue %s[1] : !pair to vector<3xbf16>
    %y = gmir.add %x, %x : i48
    %w = gmir.fmul %v, %v : vector<3xbf16>
    %t = gmir.build_aggregate (%y, %w) : (i48, vector<3xbf16>) -> !pair
    gmir.br ^join(%t : !pair)
  ^join(%r: !pair):
    gmir.return %r : !pair
  }

  // CHECK-LABEL: kernel:
  // CHECK: s_swappc_b64
  // CHECK: global_store
  // CHECK: .amdhsa_kernel kernel
  gmir.func @kernel(%p: !gmir.ptr<1, 64>) attributes {gmir.kernel} {
    %s = gmir.load %p <load !pair align 4> : !gmir.ptr<1, 64> to !pair
    %true = gmir.constant 1 : i1
    %r = gmir.call @choose(%true, %s) : (i1, !pair) -> !pair
    gmir.store %r, %p <store !pair align 4> : !pair, !gmir.ptr<1, 64>
    gmir.return
  }
}
