// RUN: gisel-opt %s --split-input-file --verify-diagnostics=only-expected \
// RUN:   --gmir-legalize="triple=amdgcn-amd-amdhsa cpu=gfx1100"

gmir.func @tangent(%x: vector<3xf32>) -> vector<3xf32> {
  // expected-error @+2 {{in function 'tangent': no rule legalizes ftan(f32)}}
  // expected-note @+1 {{the op is}}
  %r = gmir.ftan %x : vector<3xf32>
  gmir.return %r : vector<3xf32>
}

// -----

gmir.func @torn(%p: !gmir.ptr<1, 64>) -> i256 {
  // expected-error @+2 {{no rule legalizes load(i256, !gmir.ptr<1, 64>; i256 in memory, align 32, atomic)}}
  // expected-note @+1 {{the op is}}
  %r = gmir.load %p <load i256 align 32 atomic monotonic> : !gmir.ptr<1, 64> to i256
  gmir.return %r : i256
}

// -----

gmir.func @pinned(%x: vector<19xi32>) {
  // expected-error @+2 {{an opaque instruction uses a type that no register of the target holds}}
  // expected-note @+1 {{the op is}}
  gmir.instr "S_NOP"(0, implicit %x) : (vector<19xi32>) -> ()
  gmir.return
}

// -----

gmir.func @huge() {
  // expected-error @+2 {{a value has more than 8388608 bits}}
  // expected-note @+1 {{the op is}}
  %x = gmir.implicit_def : vector<1000000000xi8>
  gmir.return
}
