// mlir-opt's own features work on gmir.

// DEFINE: %{opt} = %mlir-opt --split-input-file
// DEFINE: %{legalize} = --pass-pipeline='builtin.module(gmir-legalize)'
// RUN: %{opt} %s --cse --canonicalize | FileCheck %s --check-prefix=CLEAN
// CLEAN: gmir.func @twice
// CLEAN-NEXT: %[[SUM:.*]] = gmir.add
// CLEAN-NEXT: gmir.xor %[[SUM]], %[[SUM]]
// CLEAN-NEXT: gmir.return
// CLEAN: gmir.func @odd

// RUN: %{opt} %s %{legalize} --mlir-print-ir-after-all --mlir-timing --mlir-pass-statistics -o /dev/null 2>&1 | \
// RUN:   FileCheck %s --check-prefix=REPORTS
// REPORTS-DAG: IR Dump After GMIRLegalize (gmir-legalize)
// REPORTS-DAG: %) GMIRLegalize
// REPORTS-DAG: (S) {{[1-9][0-9]*}} rewrites - Number of rules applied

// RUN: %{opt} %s --pass-pipeline='builtin.module(gmir-legalize{explain=text})' -o /dev/null 2>&1 | \
// RUN:   FileCheck %s --check-prefix=TEXT
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-legalize{explain=json})' 2>&1 -o /dev/null | \
// RUN:   python3 -m json.tool | FileCheck %s --check-prefix=JSON
// JSON: "function": "twice"
// JSON: "function": "odd"

// Another order gives the same ops.
// RUN: %mlir-opt %s %{legalize} | grep -o 'gmir\.[a-z_]*' | sort > %t.ops
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-legalize{order=random seed=3})' | \
// RUN:   grep -o 'gmir\.[a-z_]*' | sort | diff - %t.ops

// Through text or bytecode, a file from gisel-opt compiles as in one shot.
// RUN: gisel-opt %root/examples/sum-i24.ll -mcpu=gfx1100 --emit=asm -o %t.s
// RUN: gisel-opt %root/examples/sum-i24.ll -mcpu=gfx1100 --emit=gmir -o %t.mlir
// RUN: %mlir-opt %t.mlir %{legalize} -o %t.legal.mlir && not grep i24 %t.legal.mlir
// RUN: gisel-opt %t.legal.mlir --emit=asm | diff - %t.s
// RUN: %mlir-opt %t.mlir --emit-bytecode | %mlir-opt %{legalize} --emit-bytecode -o %t.mlirbc
// RUN: gisel-opt %t.mlirbc --emit=asm | diff - %t.s

// The pipelines do not depend on how IR is printed.
// RUN: %mlir-opt %S/Inputs/vulkan-six-lanes.mlir --pass-pipeline='builtin.module(gmir-gpu-to-vulkan{format=bin})' \
// RUN:   --mlir-print-ir-after-all --mlir-elide-resource-strings-if-larger=8 --mlir-elide-elementsattrs-if-larger=2 \
// RUN:   2>&1 | FileCheck %s --check-prefix=STAGES
// STAGES: IR Dump After ConvertGPUToGMIR
// STAGES: gmir.func @f
// STAGES: IR Dump After GMIRLegalize
// STAGES: IR Dump After GMIRModuleToBinary (

module attributes {gmir.target = #gmir.target<"amdgcn-amd-amdhsa", "gfx1100">} {
  gmir.func @twice(%a: i24, %b: i24) -> i24 {
    // TEXT: gmir.mlir:[[@LINE+2]]:10: in function 'twice':
    // TEXT-NEXT: add(i24): widenAny, rank
    %x = gmir.add %a, %b : i24
    %y = gmir.add %a, %b : i24
    %unused = gmir.mul %a, %b : i24
    %z = gmir.xor %x, %y : i24
    gmir.return %z : i24
  }
}

// -----

module attributes {gmir.target = #gmir.target<"spirv64", "">} {
  gmir.func @odd(%a: vector<7xi96>) -> vector<7xi96> {
    %x = gmir.mul %a, %a : vector<7xi96>
    %y = gmir.add %x, %a : vector<7xi96>
    gmir.return %y : vector<7xi96>
  }
}
