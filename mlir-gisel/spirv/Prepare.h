//===- Prepare.h - Prepares LLVM IR for SPIR-V ------------------*- C++ -*-===//
//
// What needs new blocks, or LLVM's inliner, is done before translation.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_SPIRV_PREPARE_H
#define GISEL_MLIR_GISEL_SPIRV_PREPARE_H

#include "mlir-gisel/translate/SourceMap.h"
#include "passes/spirv/Features.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"

namespace mlir::gmir::spv {

/// Runs all of the below that the module's triple needs.
LogicalResult prepareModule(llvm::Module &module, const Features &features,
                            const SourceMap &sources);

/// Lets each access of a module that MLIR has made see where its pointer comes
/// from. A shader needs that, and it spares a kernel the capability for generic
/// pointers. It is a step in front of `prepareModule`.
LogicalResult dissolveDescriptors(llvm::Module &module,
                                  const SourceMap &sources);

/// Puts what SPIR-V's metadata says into terms that the translator keeps, and
/// refuses what neither keeps nor may ignore.
LogicalResult lowerAnnotations(llvm::Module &module, const SourceMap &sources);

/// Whether `type` has a handle or a pointer that a shader may access through.
bool holdsReference(llvm::Type *type);

/// Moves variables into values, until no pointer or handle that can be is left
/// in memory or in an aggregate.
void promoteVariables(llvm::Module &module,
                      llvm::FunctionAnalysisManager &analyses);

/// Inlines each function that takes a reference, which gives the best code. If
/// that would multiply the module, it inlines only those that it must.
/// `holders` are globals that only an entry point can fill in.
LogicalResult inlineForShader(llvm::Module &module,
                              const SmallPtrSetImpl<llvm::Value *> &holders,
                              const SourceMap &sources,
                              llvm::FunctionAnalysisManager &analyses);

/// Inlines calls of kernels, and whatever needs the frame of its kernel: a
/// trap, or the address of a constant that can only be a copy there.
LogicalResult inlineForKernels(llvm::Module &module, const SourceMap &sources,
                               llvm::FunctionAnalysisManager &analyses);

/// SPIR-V cannot abort. A trap ends its invocation, which only an entry point
/// can do. In an exported function, it at least never returns.
void lowerTraps(llvm::Function &function);

/// Expands block moves, masked accesses and atomics on an invocation's own
/// memory. `copiesBlocks` says whether the target has an instruction for
/// `memcpy`.
void expandMemoryOps(llvm::Function &function, bool copiesBlocks,
                     llvm::FunctionAnalysisManager &analyses);

/// Turns long multiplications and divisions, whose straight code grows with the
/// square of their width, into loops.
void expandWideArithmetic(llvm::Function &function);

/// Turns a shader's buffers into globals with a binding, and their handles into
/// pointers. Handles must no longer pass through memory or calls.
LogicalResult lowerResources(llvm::Module &module, const SourceMap &sources);

/// Makes each use of an image or a sampler that one of `creations` gives load
/// it from its global, and turns accesses to texels into instructions.
LogicalResult
lowerImages(const llvm::MapVector<llvm::IntrinsicInst *, llvm::GlobalVariable *>
                &creations,
            const SourceMap &sources);

/// Calls a new declaration, whose name is `name` and a number.
llvm::CallInst *callNew(llvm::IRBuilder<> &builder, const Twine &name,
                        llvm::Type *result, ArrayRef<llvm::Value *> arguments);

/// Whether `variable` is an input or an output of a stage, or a built-in.
bool isInterface(const llvm::GlobalVariable &variable);
/// Gives each function a copy of such a variable, which it loads or stores
/// whole. In a shader, only entry points may use one by now.
LogicalResult lowerInterface(llvm::Module &module, const SourceMap &sources);

/// The image or sampler that `argument` stands for, if it is a pointer that
/// only instructions take; or null.
llvm::Type *findHandleType(const llvm::Argument &argument);
/// Gives the instructions that take `pointer` a handle in its place.
void passHandle(llvm::Value &pointer, llvm::Value &handle);
/// Gives each `__spirv_SampledImage` a handle for its result.
void typeSampledImages(llvm::Function &function);

/// Makes each kernel one that OpenCL can launch: its arguments get types that a
/// host can pass, and it gives local memory its initial values. No kernel may
/// have a caller.
void adaptKernels(llvm::Module &module, const SourceMap &sources);

/// Gives each alloca a size and a place at the start of its function, or else a
/// part of an array of `stackBytes` there.
void lowerStack(llvm::Function &function, unsigned stackBytes);

/// Keeps each op across invocations in the loop that its token names.
void keepConvergence(llvm::Module &module);

bool isPadding(llvm::Type *type);

/// Makes each load from `member`, a global that stands for one of a constant
/// buffer, read what the source names.
LogicalResult mendMemberLoads(llvm::GlobalVariable &member,
                              const SourceMap &sources);

/// Gives each function that uses `variable` a copy of its own, which starts as
/// `source` if that is not null.
void localize(llvm::GlobalVariable &variable, llvm::GlobalVariable *source);

/// How a function uses a kernel's constants in the address space of the stack,
/// which can only be copies in its frame. It `Compares` one if that may meet
/// another function's copy.
enum class AddressUse : uint8_t { Reads, Compares, HandsOut };
DenseMap<llvm::Function *, AddressUse> findAddressUses(llvm::Module &module);

/// SPIR-V has no globals in the address space of the stack.
void moveGlobals(llvm::Module &module);

/// The distance between the elements of a structured buffer of `element`.
uint64_t getHostStride(llvm::Type *element, const llvm::DataLayout &layout,
                       const SourceMap &sources);

/// Sets `gmir.host_type` on each resource of `translated` whose host does not
/// follow the data layout of `module`.
LogicalResult setHostTypes(const llvm::Module &module, ModuleOp translated,
                           const SourceMap &sources);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_PREPARE_H
