//===- Emitter.h - Creates SPIR-V instructions and types --------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_EMITTER_H
#define GISEL_PASSES_SPIRV_CONVERT_EMITTER_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "passes/spirv/Features.h"

#include <set>

namespace mlir::gmir::spv {

/// Builds the body of one `spirv.module`, and notes the capabilities it uses.
class Emitter : public ImplicitLocOpBuilder {
public:
  Emitter(spirv::ModuleOp module, const Features &features)
      : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
        features(features), module(module) {}

  /// Goes to the end of the entry block of `func`, which will hold its
  /// constants.
  void startFunction(spirv::FuncOp func);

  /// The dialect's op for the instruction `name`, or else the escape. `type` is
  /// null for one without a result. An op that folds is left out.
  Value emit(StringRef name, Type type, ValueRange operands,
             ArrayRef<NamedAttribute> attributes = {});
  /// A call that stands for the instruction; see `rawPrefix`.
  Value escape(StringRef name, Type type, ValueRange operands,
               ArrayRef<uint32_t> literals = {});
  void decorate(Value value, spirv::Decoration decoration,
                ArrayRef<uint32_t> literals = {});
  spirv::LinkageAttributesAttr getLinkage(StringRef name,
                                          spirv::LinkageType type);

  /// A scalar, or a vector with these lanes or this one in all.
  Value constant(Type type, ArrayRef<APInt> lanes);
  Value constant(Type type, int64_t number);
  Value word(int64_t number) { return constant(getI32Type(), number); }

  void require(spirv::Capability capability) {
    capabilities.insert(capability);
  }

  // Types.cpp

  /// Null if the target has no such storage class.
  std::optional<spirv::StorageClass>
  getStorageClass(unsigned addressSpace) const;
  /// The type of a value.
  Type convertType(Type type);
  spirv::PointerType getPointerType(Type pointee, unsigned addressSpace);
  /// The type in memory that stands for the object `type`: for OpenCL, one that
  /// takes the same bytes by its layout rules.
  Type getObjectType(Type type) const;
  /// Converts what `getObjectType` gives. Blocks have offsets and strides.
  Type convertObjectType(Type type, unsigned addressSpace);

  const Features &features;
  spirv::ModuleOp module;
  std::set<spirv::Capability> capabilities;
  std::set<unsigned> floatWidths;

private:
  Block *entry = nullptr;
  DenseMap<Attribute, Value> constants;
  DenseMap<std::pair<Attribute, Type>, spirv::FuncOp> placeholders;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_EMITTER_H
