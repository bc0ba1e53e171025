//===- KernelArguments.cpp - The gmir-lower-kernel-arguments pass ---------===//
//
// Each argument is rebuilt in the llvm dialect and cast to its old type. The
// cast cancels when the rest of the kernel is lowered.
//
//===----------------------------------------------------------------------===//

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "passes/gpu/Passes.h"
#include "passes/gpu/Platform.h"
#include "passes/spirv/Features.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRFINDLAUNCHES
#define GEN_PASS_DEF_GMIRLOWERKERNELARGUMENTS
#include "passes/gpu/Passes.h.inc"

namespace {
/// Rebuilds the arguments of one kernel from what its host passes.
class ArgumentLowering {
public:
  ArgumentLowering(gpu::GPUFuncOp kernel, const Platform &platform,
                   const LLVMTypeConverter &converter)
      : kernel(kernel), platform(platform), converter(converter),
        builder(ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(),
                                                   &kernel.front())) {}

  LogicalResult run(bool barePointers, SymbolTable &symbols);

private:
  /// The next argument of the new signature, or the next push constant.
  Value receive(Type type, DictionaryAttr attributes = {});
  Value receivePointer(BlockArgument argument, LLVM::LLVMPointerType type);
  void assignBindings(ArrayRef<BlockArgument> arguments);
  Value bindBuffer(BlockArgument argument);
  Value receiveMemRef(BlockArgument argument, bool hasDescriptor);
  Value getConstant(Type type, int64_t number) {
    return LLVM::ConstantOp::create(builder, type, number);
  }
  void declarePushConstants(SymbolTable &symbols);

  gpu::GPUFuncOp kernel;
  const Platform &platform;
  const LLVMTypeConverter &converter;
  ImplicitLocOpBuilder builder;
  /// Their addresses are set once the whole block is known.
  SmallVector<LLVM::LoadOp> pushConstants;
  /// The set and the binding of each memref.
  DenseMap<Value, std::pair<unsigned, unsigned>> bindings;
  /// The memrefs that lack `llvm.noalias`.
  DenseSet<Value> mayOverlap;
};
} // namespace

Value ArgumentLowering::receive(Type type, DictionaryAttr attributes) {
  if (platform.isVulkan()) {
    Value address = LLVM::PoisonOp::create(
        builder, builder.getType<LLVM::LLVMPointerType>(spv::PushConstant));
    return pushConstants.emplace_back(
        LLVM::LoadOp::create(builder, type, address));
  }
  unsigned index = kernel.getNumArguments();
  (void)kernel.insertArgument(index, type, attributes, builder.getLoc());
  return kernel.getArgument(index);
}

/// Stated bindings come first, then the numbers of the arguments. A memref
/// whose number is taken gets the lowest that is left.
void ArgumentLowering::assignBindings(ArrayRef<BlockArgument> arguments) {
  auto buffers = llvm::filter_to_vector(arguments, [](Value argument) {
    return isa<MemRefType>(argument.getType());
  });
  DenseSet<std::pair<unsigned, unsigned>> taken;
  for (BlockArgument buffer : buffers) {
    unsigned index = buffer.getArgNumber();
    if (auto own = kernel.getArgAttrOfType<spirv::InterfaceVarABIAttr>(
            index, spirv::getInterfaceVarABIAttrName()))
      taken.insert(
          bindings[buffer] = {own.getDescriptorSet(), own.getBinding()});
    if (!kernel.getArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName()))
      mayOverlap.insert(buffer);
  }
  auto offer = [&](Value buffer, unsigned number) {
    if (!bindings.contains(buffer) && taken.insert({0, number}).second)
      bindings[buffer] = {0, number};
  };
  for (BlockArgument buffer : buffers)
    offer(buffer, buffer.getArgNumber());
  unsigned lowest = 0;
  for (BlockArgument buffer : buffers)
    while (!bindings.contains(buffer))
      offer(buffer, lowest++);
}

/// The lanes that a host sets aside for `type`. A buffer of HLSL would have no
/// gap behind three.
static Type getWholeLanes(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getNumElements() == 3
             ? VectorType::get(4, vector.getElementType())
             : type;
}

Value ArgumentLowering::bindBuffer(BlockArgument argument) {
  auto [set, binding] = bindings.at(argument);
  Type element =
      getWholeLanes(converter.convertType(getElementTypeOrSelf(argument)));
  Type handleType = LLVM::LLVMTargetExtType::get(
      builder.getContext(), "spirv.VulkanBuffer",
      Type(LLVM::LLVMArrayType::get(element, 0)),
      {llvm::to_underlying(spirv::StorageClass::StorageBuffer),
       /*isWritable=*/1});
  auto call = [&](StringRef name, Type result, ValueRange operands) {
    return LLVM::CallIntrinsicOp::create(builder, result,
                                         builder.getStringAttr(name), operands);
  };
  Type word = builder.getI32Type();
  Value zero = getConstant(word, 0);
  Value noName =
      LLVM::ZeroOp::create(builder, builder.getType<LLVM::LLVMPointerType>());
  Value handle = call("llvm.spv.resource.handlefrombinding", handleType,
                      {getConstant(word, set), getConstant(word, binding),
                       /*count=*/getConstant(word, 1), zero, noName})
                     .getResult(0);
  auto pointer =
      call("llvm.spv.resource.getpointer",
           builder.getType<LLVM::LLVMPointerType>(spv::StorageBuffer),
           {handle, zero});
  if (mayOverlap.size() > 1 && mayOverlap.contains(argument)) {
    pointer.setOpBundleSizes({0});
    pointer.setOpBundleTagsAttr(
        builder.getStrArrayAttr({GMIRDialect::aliasedAttrName}));
  }
  return pointer.getResult(0);
}

/// A host cannot pass a generic pointer, so it passes a global one.
Value ArgumentLowering::receivePointer(BlockArgument argument,
                                       LLVM::LLVMPointerType type) {
  Type passed = type;
  if (type.getAddressSpace() == platform.getAddressSpace(std::nullopt))
    passed = builder.getType<LLVM::LLVMPointerType>(
        platform.getAddressSpace(gpu::AddressSpace::Global));
  NamedAttrList attributes;
  for (NamedAttribute attribute :
       cast<FunctionOpInterface>(*kernel).getArgAttrs(argument.getArgNumber()))
    if (attribute.getName().strref().starts_with("llvm."))
      attributes.push_back(attribute);
  Value pointer =
      platform.isVulkan()
          ? bindBuffer(argument)
          : receive(passed, attributes.getDictionary(builder.getContext()));
  return builder.createOrFold<LLVM::AddrSpaceCastOp>(type, pointer);
}

Value ArgumentLowering::receiveMemRef(BlockArgument argument,
                                      bool hasDescriptor) {
  auto type = cast<MemRefType>(argument.getType());
  auto pointerType = builder.getType<LLVM::LLVMPointerType>(
      *converter.getMemRefAddressSpace(type));
  Type index = converter.getIndexType();
  auto getNumber = [&](int64_t known) {
    return hasDescriptor || ShapedType::isDynamic(known)
               ? receive(index)
               : getConstant(index, known);
  };
  Value allocated = receivePointer(argument, pointerType);
  Value aligned =
      hasDescriptor ? receivePointer(argument, pointerType) : allocated;
  auto [strides, offset] = type.getStridesAndOffset();
  SmallVector<Value> fields = {allocated, aligned, getNumber(offset)};
  auto sizes = llvm::map_to_vector(type.getShape(), getNumber);
  fields.append(sizes);
  for (auto [dimension, stride] : llvm::enumerate(strides)) {
    if (hasDescriptor || !type.getLayout().isIdentity()) {
      fields.push_back(getNumber(stride));
      continue;
    }
    Value product = getConstant(index, 1);
    for (Value size : llvm::drop_begin(sizes, dimension + 1))
      product = LLVM::MulOp::create(builder, product, size);
    fields.push_back(product);
  }
  return MemRefDescriptor::pack(builder, builder.getLoc(), converter, type,
                                fields);
}

void ArgumentLowering::declarePushConstants(SymbolTable &symbols) {
  if (pushConstants.empty())
    return;
  Type block = LLVM::LLVMStructType::getLiteral(
      builder.getContext(),
      llvm::map_to_vector(pushConstants,
                          [](LLVM::LoadOp load) { return load.getType(); }));
  builder.setInsertionPoint(kernel);
  auto global = LLVM::GlobalOp::create(
      builder, block, /*isConstant=*/true, LLVM::Linkage::External,
      (kernel.getName() + "_constants").str(), /*value=*/Attribute(),
      /*alignment=*/0, spv::PushConstant);
  symbols.insert(global);
  for (auto [member, load] : llvm::enumerate(pushConstants)) {
    Operation *placeholder = load.getAddr().getDefiningOp();
    builder.setInsertionPoint(load);
    Value start = LLVM::AddressOfOp::create(builder, global);
    load.getAddrMutable().assign(LLVM::GEPOp::create(
        builder, start.getType(), block, start,
        ArrayRef<LLVM::GEPArg>{0, static_cast<int32_t>(member)}));
    placeholder->erase();
  }
}

static bool isStatic(Type type) {
  auto memory = dyn_cast<MemRefType>(type);
  return !memory || LLVMTypeConverter::canConvertToBarePtr(memory);
}

static bool canPass(Type type, const Platform &platform,
                    const LLVMTypeConverter &converter) {
  auto memory = dyn_cast<MemRefType>(type);
  if ((memory && !memory.isStrided()) || isa<UnrankedMemRefType>(type) ||
      !converter.convertType(type))
    return false;
  if (!platform.isVulkan())
    return true;
  if (!memory)
    return !isa<LLVM::LLVMPointerType>(type);
  return llvm::is_contained({spv::Function, spv::StorageBuffer},
                            *converter.getMemRefAddressSpace(memory));
}

LogicalResult ArgumentLowering::run(bool barePointers, SymbolTable &symbols) {
  auto arguments = llvm::to_vector(
      kernel.getArguments().take_front(kernel.getNumArguments()));
  for (BlockArgument argument : arguments)
    if (!canPass(argument.getType(), platform, converter))
      return emitError(argument.getLoc())
             << "the host cannot pass " << argument.getType() << " to '"
             << kernel.getName() << "'";

  if (kernel->removeAttr(GMIRDialect::descriptorsAttrName))
    barePointers = false;
  if (platform.isVulkan())
    assignBindings(arguments);
  bool hasDescriptors =
      !platform.isVulkan() &&
      !(barePointers && llvm::all_of(kernel.getArgumentTypes(), isStatic));
  for (BlockArgument argument : arguments) {
    Type type = argument.getType();
    builder.setLoc(argument.getLoc());
    Value value = isa<MemRefType>(type)
                      ? receiveMemRef(argument, hasDescriptors)
                      : receive(converter.convertType(type),
                                kernel.getArgAttrDict(argument.getArgNumber()));
    if (value.getType() != type)
      value =
          UnrealizedConversionCastOp::create(builder, type, value).getResult(0);
    argument.replaceAllUsesWith(value);
  }
  builder.setLoc(kernel.getLoc());
  declarePushConstants(symbols);
  BitVector old(kernel.getNumArguments());
  return kernel.eraseArguments(old.set(0, arguments.size()));
}

/// Moves the workgroup size to `known_block_size`, wherever it was stated.
static LogicalResult setWorkgroupSize(gpu::GPUFuncOp kernel,
                                      const Platform &platform,
                                      ArrayRef<int32_t> fallback) {
  auto entry = dyn_cast_if_present<spirv::EntryPointABIAttr>(
      kernel->removeAttr(spirv::getEntryPointABIAttrName()));
  SmallVector<int32_t, 3> sizes(kernel.getKnownBlockSize().value_or(
      entry && entry.getWorkgroupSize() ? entry.getWorkgroupSize().asArrayRef()
                                        : fallback));
  if (sizes.empty() && !platform.isVulkan())
    return success();
  if (sizes.empty() || sizes.size() > 3 || *llvm::min_element(sizes) < 1)
    return emitError(kernel.getLoc())
           << "'" << kernel.getName()
           << "' needs one to three positive workgroup sizes, from "
              "known_block_size or the option workgroup-size";
  sizes.resize(3, 1);
  kernel.setKnownBlockSize(sizes);
  return success();
}

namespace {
struct FindLaunchesPass : impl::GMIRFindLaunchesBase<FindLaunchesPass> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    getOperation().walk([&](gpu::LaunchFuncOp launch) {
      if (auto kernel = symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
              launch, launch.getKernel()))
        kernel->setAttr(GMIRDialect::descriptorsAttrName,
                        UnitAttr::get(&getContext()));
    });
  }
};

struct KernelArgumentsPass
    : impl::GMIRLowerKernelArgumentsBase<KernelArgumentsPass> {
  using GMIRLowerKernelArgumentsBase::GMIRLowerKernelArgumentsBase;

  void runOnOperation() override {
    FailureOr<Platform> platform = Platform::of(getOperation());
    if (failed(platform))
      return signalPassFailure();
    LLVMTypeConverter converter(&getContext(), platform->getLoweringOptions());
    if (platform->isAMDGPU()) {
      amdgpu::populateCommonGPUTypeAndAttributeConversions(converter);
      populateAMDGPUTypeAndAttributeConversions(converter);
    }
    SymbolTable symbols(getOperation());
    for (gpu::GPUFuncOp func : getOperation().getOps<gpu::GPUFuncOp>())
      if (func.isKernel() &&
          (failed(setWorkgroupSize(func, *platform, workgroupSize)) ||
           failed(ArgumentLowering(func, *platform, converter)
                      .run(barePointers, symbols))))
        return signalPassFailure();
  }
};
} // namespace

} // namespace mlir::gmir
