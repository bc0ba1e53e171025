//===- Relocate.h - Makes variables easy to reach ---------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_RELOCATE_H
#define GISEL_PASSES_SPIRV_ADDRESSING_RELOCATE_H

#include "passes/spirv/addressing/Pointers.h"

namespace mlir::gmir::spv {

// Each says whether it changed the module, which outdates `pointers`.

/// Gives a variable a new home in three cases:
/// - An alloca that another function accesses becomes a global.
/// - The variables behind a vague pointer become parts of one, where they can.
/// - Push constants that are indexed by invocation are read from a copy, since
///   Vulkan wants such an index to be uniform.
bool relocateVariables(ModuleOp module, const PointerAnalysis &pointers,
                       Expander &expander);

/// Makes the accesses through vague pointers calls of a few shared functions,
/// so that each does not need a branch for every variable.
bool shareVagueAccesses(ModuleOp module, const PointerAnalysis &pointers);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_RELOCATE_H
