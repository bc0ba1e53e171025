//===- Locations.cpp - Carries locations through LLVM IR ------------------===//
//
// MLIR's ensure-debug-info-scope-on-llvm-func takes no gpu.module, and splits a
// path so that a diagnostic no longer finds its file.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;
using namespace mlir::LLVM;

static DIFileAttr getFile(FileLineColLoc place) {
  return DIFileAttr::get(place.getContext(), place.getFilename(), "");
}

static void addScopes(LLVMFuncOp func, FileLineColLoc start,
                      DICompileUnitAttr unit) {
  MLIRContext *context = func.getContext();
  auto program = DISubprogramAttr::get(
      context, DistinctAttr::create(UnitAttr::get(context)), unit,
      /*scope=*/getFile(start), func.getNameAttr(), /*linkageName=*/{},
      getFile(start), start.getLine(), start.getLine(),
      DISubprogramFlags::Definition | DISubprogramFlags::Optimized,
      DISubroutineTypeAttr::get(context, {}), /*retainedNodes=*/{},
      /*annotations=*/{});
  func.walk([&](Operation *op) {
    auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
    if (!place)
      place = start;
    Attribute scope = program;
    if (place.getFilename() != start.getFilename())
      scope = DILexicalBlockFileAttr::get(program, getFile(place), 0);
    op->setLoc(FusedLoc::get(context, {place}, scope));
  });
}

OwningOpRef<gpu::GPUModuleOp>
gmir::cloneWithDebugScopes(gpu::GPUModuleOp module) {
  MLIRContext *context = module.getContext();
  OwningOpRef<gpu::GPUModuleOp> copy = module.clone();
  DICompileUnitAttr unit;
  for (LLVMFuncOp func : copy->getOps<LLVMFuncOp>()) {
    auto start = func.getLoc()->findInstanceOf<FileLineColLoc>();
    if (!start || func.isExternal() ||
        func.getLoc()->findInstanceOf<FusedLocWith<DISubprogramAttr>>())
      continue;
    if (!unit)
      unit = DICompileUnitAttr::get(
          DistinctAttr::create(UnitAttr::get(context)), llvm::dwarf::DW_LANG_C,
          getFile(start), StringAttr::get(context, "MLIR"),
          /*isOptimized=*/true, DIEmissionKind::None);
    addScopes(func, start, unit);
  }
  return copy;
}
