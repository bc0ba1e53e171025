//===- Grammar.h - What SPIR-V's grammar says -------------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_GRAMMAR_H
#define GISEL_PASSES_SPIRV_GRAMMAR_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::gmir::spv {

/// What a module must declare in order to use something. The lists are
/// separated by spaces, and one entry of each is enough.
struct Needs {
  StringLiteral capabilities;
  /// They are needless from SPIR-V 1.`minorVersion` on.
  StringLiteral extensions;
  unsigned minorVersion;

  bool isEverCore() const { return minorVersion != UINT8_MAX; }
};

struct InstructionInfo {
  /// Without `Op`. Those of GLSL.std.450 and OpenCL.std start with `GL.` and
  /// `CL.`.
  StringLiteral name;
  unsigned number;
  bool hasResult;
  /// Whether it can stand anywhere in a block.
  bool isCallable;
  /// The kinds behind the result. One that ends in `?` may be left out, and one
  /// that ends in `*` may repeat.
  StringLiteral operands;
  Needs needs;
};

struct EnumerantInfo {
  StringLiteral kind, name;
  uint32_t value;
  /// Whether the kind is a set of bits.
  bool isBit;
  /// The operands that follow it.
  StringLiteral operands;
  Needs needs;
};

/// Each of these is null, or empty, if there is no such thing.
const InstructionInfo *findInstruction(StringRef name);
ArrayRef<EnumerantInfo> getEnumerants(StringRef kind);
const EnumerantInfo *findEnumerant(StringRef kind, StringRef name);
const EnumerantInfo *findEnumerant(StringRef kind, uint32_t value);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_GRAMMAR_H
