//===- CombineRules.td - Numbers LLVM's combine rules ------*- tablegen -*-===//
//
// A release build of LLVM turns a combine rule off only by its number. AMDGPU's
// combiners start with `all_combines`, so they number its rules as this one.
//
//===----------------------------------------------------------------------===//

include "llvm/Target/Target.td"
include "llvm/Target/GlobalISel/Combine.td"

def Instructions : InstrInfo;
def Machine : Target { let InstructionSet = Instructions; }
def Register0 : Register<"r0">;
def Registers : RegisterClass<"", [i32], 32, (add Register0)>;

def Numbering : GICombiner<"Numbering", [all_combines]>;
