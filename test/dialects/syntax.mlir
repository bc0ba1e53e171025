// Each form prints as it was written, through custom text, generic text and bytecode.
// RUN: gisel-opt %s | FileCheck %s
// RUN: gisel-opt %s --mlir-print-op-generic | gisel-opt | FileCheck %s
// RUN: gisel-opt %s --emit-bytecode | gisel-opt | FileCheck %s

!global = !gmir.ptr<1, 64>
!pair = !gmir.struct<i16, !gmir.array<2 x vector<3xbf16>>>

// CHECK-LABEL: gmir.func @arithmetic
// CHECK-SAME: attributes {modes = "flush_f32|no_ieee", target = #gmir.target<"amdgcn--", "gfx1100", "-real-true16">}
gmir.func @arithmetic(%x: i24, %v: vector<3xf16>) attributes {
    modes = "flush_f32|no_ieee", target = #gmir.target<"amdgcn--", "gfx1100", "-real-true16">} {
  // CHECK: gmir.constant -5 : i24
  %c = gmir.constant -5 : i24
  // CHECK: gmir.constant 0 : !gmir.ptr<1, 64>
  %null = gmir.constant 0 : !global
  // CHECK: gmir.fconstant 1.500000e+00 : f32 as i32
  %f = gmir.fconstant 1.5 : f32 as i32
  // CHECK: gmir.add nuw nsw %{{.*}}, %{{.*}} : i24
  %sum = gmir.add nuw nsw %x, %c : i24
  // CHECK: gmir.uaddo %{{.*}}, %{{.*}} : i24
  %r, %carry = gmir.uaddo %x, %c : i24
  // CHECK: gmir.icmp samesign ult %{{.*}}, %{{.*}} : i24
  %less = gmir.icmp samesign ult %x, %c : i24
  // CHECK: gmir.fcmp oge %{{.*}}, %{{.*}} : vector<3xf16>
  %more = gmir.fcmp oge %v, %v : vector<3xf16>
  // CHECK: gmir.fma nnan contract %{{.*}} : vector<3xf16>
  %fma = gmir.fma nnan contract %v, %v, %v : vector<3xf16>
  // CHECK: gmir.sext_inreg %{{.*}}, 7 : i24
  %s = gmir.sext_inreg %x, 7 : i24
  gmir.return
}

// CHECK-LABEL: gmir.func @moves
gmir.func @moves(%s: !pair, %x: i48, %p: !global) -> vector<3xbf16> {
  // CHECK: gmir.extractvalue %{{.*}}[1, 0] : !gmir.struct<i16, !gmir.array<2 x vector<3xbf16>>> to vector<3xbf16>
  %v = gmir.extractvalue %s[1, 0] : !pair to vector<3xbf16>
  // CHECK: %[[PARTS:.*]]:3 = gmir.unmerge_values %{{.*}} : i48 to i16
  %parts:3 = gmir.unmerge_values %x : i48 to i16
  // CHECK: gmir.build_vector %[[PARTS]]#2, %[[PARTS]]#0 : i16 to vector<2xi16>
  %two = gmir.build_vector %parts#2, %parts#0 : i16 to vector<2xi16>
  // CHECK: gmir.shuffle_vector %{{.*}} [3, -1, 0] : vector<2xi16> to vector<3xi16>
  %three = gmir.shuffle_vector %two, %two [3, -1, 0] : vector<2xi16> to vector<3xi16>
  // CHECK: gmir.repack (%{{.*}}) [0[8, 16], zero[4], undef[2], 1[0, 2]] : (i48, vector<2xi16>) -> i24
  %bits = gmir.repack (%x, %two) [0[8, 16], zero[4], undef[2], 1[0, 2]] : (i48, vector<2xi16>) -> i24
  // CHECK: gmir.store %{{.*}} <store is_volatile i8 align 4 atomic release origin 2 offset 12> : i24, !gmir.ptr<1, 64>
  gmir.store %bits, %p <store is_volatile i8 align 4 atomic release origin 2 offset 12> : i24, !global
  // CHECK: gmir.atomic_cmpxchg {{.*}} <load store i48 align 8 atomic acq_rel, monotonic>
  %old = gmir.atomic_cmpxchg %p, %x, %x <load store i48 align 8 atomic acq_rel, monotonic> : !global, i48
  gmir.return %v : vector<3xbf16>
}

// CHECK-LABEL: gmir.func @opaque
gmir.func @opaque(%c: i1) {
  // CHECK: %[[ID:.*]] = gmir.instr removable "COPY"(def class<VGPR_32>, live_in reg<VGPR0>) : () -> i32
  %id = gmir.instr removable "COPY"(def class<VGPR_32>, live_in reg<VGPR0>) : () -> i32
  // CHECK: gmir.instr "INLINEASM"(symbol<"v_nop $0">, -1, early_clobber def, %[[ID]] sub<3> tied<2>, reg<>, global<g, 4> target<2>, ref<1>) [<load ? align 1>]
  %out = gmir.instr "INLINEASM"(symbol<"v_nop $0">, -1, early_clobber def, %id sub<3> tied<2>, reg<>,
      global<g, 4> target<2>, ref<1>) [<load ? align 1>] : (i32) -> !gmir.reg<"VGPR_32">
  // CHECK: %[[MASK:.*]] = gmir.terminator_result 0 : i32
  %passed = gmir.terminator_result 0 : i32
  // CHECK: gmir.terminator ["SI_IF"(def, %{{.*}}, block<1>), "G_BR"(block<0>)] : (i1) -> i32 to [^bb1, ^bb2(%[[MASK]] : i32)] origin 4
  %mask = gmir.terminator ["SI_IF"(def, %c, block<1>), "G_BR"(block<0>)] : (i1) -> i32 to [^then, ^join(%passed : i32)] origin 4
^then:
  // CHECK: gmir.brcond %{{.*}}, ^bb1, fallthrough ^bb2(%{{.*}} : i32)
  gmir.brcond %c, ^then, fallthrough ^join(%mask : i32)
^join(%saved: i32):
  // CHECK: gmir.intrinsic convergent "llvm.amdgcn.end.cf"(%{{.*}}) : (i32) -> ()
  gmir.intrinsic convergent "llvm.amdgcn.end.cf"(%saved) : (i32) -> ()
  // CHECK: gmir.terminator [] : () -> ()
  gmir.terminator [] : () -> ()
}
