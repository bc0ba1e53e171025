//===- Emitter.h - Creates SPIR-V instructions and types --------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_EMITTER_H
#define GISEL_PASSES_SPIRV_CONVERT_EMITTER_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "passes/spirv/Features.h"
#include "passes/spirv/Grammar.h"
#include <set>

namespace mlir::gmir::spv {

/// What a value or a variable of the spirv dialect points to.
template <typename Pointer>
Type getPointeeType(Pointer pointer) {
  return cast<spirv::PointerType>(pointer.getType()).getPointeeType();
}

/// Builds the body of one `spirv.module`, and notes the capabilities it uses.
class Emitter : public ImplicitLocOpBuilder {
public:
  Emitter(spirv::ModuleOp module, const Features &features)
      : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
        features(features), module(module) {
    require(features.isShader ? spirv::Capability::Shader
                              : spirv::Capability::Kernel);
  }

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
  /// The same, for operands that mix values and literals. `layout` has a `%`
  /// for each value.
  Value escapeAs(const Twine &layout, Type type, ValueRange operands);
  void decorate(Value value, spirv::Decoration decoration,
                ArrayRef<uint32_t> literals = {});
  spirv::LinkageAttributesAttr getLinkage(StringRef name,
                                          spirv::LinkageType type);
  /// For a function or a global that other modules see.
  spirv::LinkageAttributesAttr getLinkage(Operation *symbol, bool isImported);

  /// A scalar, or a vector with these lanes or this one in all.
  Value constant(Type type, ArrayRef<APInt> lanes);
  Value constant(Type type, int64_t number);
  Value word(int64_t number) { return constant(getI32Type(), number); }

  // Requirements.cpp. What the target lacks is an error, which sets
  // `hasFailed`.

  void require(spirv::Capability capability) {
    if (!capabilities.count(llvm::to_underlying(capability)))
      requireCapability(
          *findEnumerant("Capability", llvm::to_underlying(capability)));
  }
  /// The same, by the name in the grammar.
  void require(const Twine &capability) {
    require(spirv::Capability{
        findEnumerant("Capability", capability.str())->value});
  }
  /// `user` names what has these needs.
  void require(const Needs &needs, const Twine &user);
  void requireExtension(StringRef name, const Twine &user);
  /// For a value of an enum, or each bit of a set. Gives the kinds of the
  /// operands that follow it.
  SmallVector<StringRef> requireEnumerant(StringRef kind, uint32_t value);
  void refuse(const Twine &message);
  /// Sets the module's capabilities and extensions. Those that the dialect
  /// lacks become instructions.
  void declareRequirements();

  // Handles.cpp

  Type convertHandle(HandleType handle);
  Type getSampledImage(Type image);
  /// Whether the texels of an image are signed integers.
  static bool hasSignedTexels(Type image);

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
  bool hasFailed = false;
  /// Cooperative matrices need it. Accesses and barriers must then say what
  /// they make visible.
  bool usesVulkanMemoryModel = false;
  std::set<unsigned> floatWidths;

private:
  void requireCapability(const EnumerantInfo &capability);
  bool isAvailable(const Needs &needs, bool mayExtend) const;
  /// A struct that stands for a type of the grammar; see `rawPrefix`.
  Type escapeType(StringRef name, Type member, ArrayRef<unsigned> literals);
  Type convertImage(HandleType handle);

  std::set<uint32_t> capabilities;
  std::set<std::string> extensions;
  Block *entry = nullptr;
  DenseMap<Attribute, Value> constants;
  DenseMap<std::pair<Attribute, Type>, spirv::FuncOp> placeholders;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_EMITTER_H
