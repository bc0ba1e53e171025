//===- Vectors.cpp - Guards for vectors that IR passes get wrong ----------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

constexpr StringLiteral skipMarker = "gmir-skipped";

bool mlir::gmir::guards::skipOddLanes(Function &function) {
  auto hasOddLanes = [](const llvm::Value &value) {
    unsigned bits = value.getType()->getScalarSizeInBits();
    return value.getType()->isVectorTy() && bits && bits < 32 && 32 % bits;
  };
  if (!function.hasOptNone() && any_of(instructions(function), hasOddLanes)) {
    function.addFnAttr(llvm::Attribute::OptimizeNone);
    function.addFnAttr(skipMarker);
  }
  return false;
}

bool mlir::gmir::guards::stopSkipping(Function &function) {
  if (function.hasFnAttribute(skipMarker)) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(skipMarker);
  }
  return false;
}
