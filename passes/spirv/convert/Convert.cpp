//===- Convert.cpp - From legal gmir to the spirv dialect -----------------===//

#include "passes/spirv/convert/Convert.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/SPIRVTarget.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Capability;

namespace {
class ModuleConverter {
public:
  ModuleConverter(ModuleOp module, spirv::ModuleOp result,
                  const Features &features)
      : module(module), features(features),
        target(module.getContext(), features, FloatModes::none),
        emitter(result, features), state(emitter, module) {}

  LogicalResult run();

private:
  LogicalResult checkLegal(FuncOp func);
  void declare(FuncOp func, bool exports);
  LogicalResult finish(ArrayRef<FuncOp> functions);

  ModuleOp module;
  const Features &features;
  SPIRVTarget target;
  Emitter emitter;
  ModuleState state;
};
} // namespace

LogicalResult ModuleConverter::checkLegal(FuncOp func) {
  // Parameters beyond the limit share a struct, which cannot describe one.
  bool canShare =
      !isKernel(func) &&
      llvm::none_of(llvm::seq(func.getNumArguments()), [&](unsigned index) {
        return func.getArgAttr(index, GMIRDialect::byValAttrName) != nullptr;
      });
  if (func.getNumArguments() > (canShare ? maxMembers : maxParameters) ||
      func.getNumResults() > maxMembers)
    return emitError(func.getLoc()) << "the signature of '" << func.getName()
                                    << "' has more parts than SPIR-V allows";
  AttrTypeWalker spaces;
  spaces.addWalk([this](PointerType pointer) {
    return emitter.getStorageClass(pointer.getAddressSpace())
               ? WalkResult::advance()
               : WalkResult::interrupt();
  });
  auto checkTypes = [&](TypeRange types, Location loc,
                        bool mayBeAddresses = false) -> LogicalResult {
    for (Type type : types) {
      if (!mayBeAddresses && !target.isHoldable(type))
        return emitError(loc) << "SPIR-V has no type " << type
                              << "; run --gmir-legalize first";
      if (spaces.walk(type).wasInterrupted())
        return emitError(loc)
               << "the target has no storage class for the address space of "
               << type;
    }
    return success();
  };
  if (failed(checkTypes(func.getArgumentTypes(), func.getLoc())) ||
      failed(checkTypes(func.getResultTypes(), func.getLoc())))
    return failure();
  for (Block &block : func.getBody()) {
    if (failed(checkTypes(block.getArgumentTypes(), block.front().getLoc())))
      return failure();
    for (Operation &op : block) {
      auto generic = dyn_cast<GenericOp>(op);
      if (op.getDialect() != func->getDialect() ||
          (generic && !target.isLegal(Key::of(generic))))
        return emitErrorAbout(
            &op, "this op is not legal for SPIR-V; run --gmir-legalize first");
      if (failed(checkTypes(op.getResultTypes(), op.getLoc(),
                            isa<AddressOfOp, AllocaOp, ElementPtrOp>(op))))
        return failure();
    }
  }
  return success();
}

void ModuleConverter::declare(FuncOp func, bool exports) {
  emitter.setLoc(func.getLoc());
  auto convert = [this](Type type) { return emitter.convertType(type); };
  SmallVector<Type> arguments =
      llvm::map_to_vector(func.getArgumentTypes(), convert);
  SmallVector<Type> results =
      llvm::map_to_vector(func.getResultTypes(), convert);
  for (auto [index, type] : llvm::enumerate(arguments)) {
    auto pointer = dyn_cast<spirv::PointerType>(type);
    if (!pointer)
      continue;
    Type pointee;
    if (auto object = func.getArgAttrOfType<ObjectAttr>(
            index, GMIRDialect::byValAttrName))
      pointee = emitter.getObjectType(object.getType());
    // Another module may call any other function, and must agree on its type.
    else if (isKernel(func) && !features.isShader &&
             arguments.size() <= maxParameters)
      pointee = choosePointee(func.getArgument(index), features);
    if (pointee)
      type =
          spirv::PointerType::get(convert(pointee), pointer.getStorageClass());
  }
  if (arguments.size() > maxParameters)
    arguments = {spirv::StructType::get(arguments)};
  if (results.size() > 1)
    results = {spirv::StructType::get(results)};

  // SPIR-V wants declarations first.
  Block *body = emitter.module.getBody();
  emitter.setInsertionPoint(body,
                            func.isExternal() ? body->begin() : body->end());
  auto own = spirv::FuncOp::create(
      emitter, func.getLoc(), func.getName(),
      emitter.getFunctionType(arguments, results),
      func->hasAttr(GMIRDialect::noInlineAttrName) && !isKernel(func)
          ? spirv::FunctionControl::DontInline
          : spirv::FunctionControl::None);
  if (func.isExternal() || (exports && func.isPublic() && !isKernel(func)))
    own.setLinkageAttributesAttr(emitter.getLinkage(func, func.isExternal()));
  state.functions[func] = own;
}

/// What belongs to no function goes into one that stands for the module.
LogicalResult ModuleConverter::finish(ArrayRef<FuncOp> functions) {
  emitter.setInsertionPointToEnd(emitter.module.getBody());
  auto holder = spirv::FuncOp::create(emitter, rawPrefix,
                                      emitter.getFunctionType({}, {}));
  holder.setLinkageAttributesAttr(
      emitter.getLinkage(rawPrefix, spirv::LinkageType::Export));
  holder.addEntryBlock();
  emitter.startFunction(holder);
  for (FuncOp func : functions)
    if (isKernel(func) && failed(addEntryPoint(func, state)))
      return failure();
  if (failed(state.globals.finish()))
    return failure();
  if (!features.isShader)
    emitter.require(Capability::Addresses);
  emitter.declareRequirements();
  if (holder.front().empty())
    holder.erase();
  else
    spirv::ReturnOp::create(emitter);
  return failure(emitter.hasFailed);
}

static bool hasMatrices(ModuleOp module) {
  return module
      .walk([](IntrinsicOp op) {
        return WalkResult(failure(
            op.getInstr().getName().strref().starts_with("CooperativeMatrix") ||
            llvm::any_of(op.getResultTypes(), [](Type type) {
              auto handle = dyn_cast<HandleType>(type);
              return handle && handle.getKind() == "spirv.CooperativeMatrixKHR";
            })));
      })
      .wasInterrupted();
}

LogicalResult ModuleConverter::run() {
  for (Operation &op : module) {
    if (!isa<FuncOp, GlobalOp>(op))
      return op.emitError("only gmir.func and gmir.global can be converted");
    if (SymbolTable::getSymbolName(&op).strref().starts_with("gmir."))
      return emitError(op.getLoc(),
                       "names that start with 'gmir.' are reserved");
  }
  if (features.isShader && hasMatrices(module)) {
    emitter.usesVulkanMemoryModel = true;
    emitter.module.setMemoryModel(spirv::MemoryModel::Vulkan);
    emitter.require(Capability::VulkanMemoryModel);
    emitter.require(Capability::VulkanMemoryModelDeviceScope);
  }
  // The first op that needs each function.
  DenseMap<StringRef, Operation *> calls;
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<CallOp>(op))
      calls.try_emplace(call.getCallee(), op);
    else if (auto address = dyn_cast<GlobalValueOp>(op);
             address && address.getInstr().getOperands().back().getName())
      calls.try_emplace(address.getInstr().getOperands().back().getName(), op);
    else if (auto global = dyn_cast<GlobalOp>(op); global && !features.isShader)
      for (AddressAttr held : global.getAddresses())
        if (auto func =
                state.symbols.lookup<FuncOp>(held.getSymbol().getAttr())) {
          calls.try_emplace(func.getName(), op);
          state.addressTaken.insert(func);
        }
  });
  SmallVector<FuncOp> functions =
      llvm::filter_to_vector(module.getOps<FuncOp>(), [&](FuncOp func) {
        return !func.isExternal() ||
               (calls.contains(func.getName()) &&
                !func->hasAttr(GMIRDialect::indirectAttrName));
      });
  // Vulkan takes no linkage, so only a library of shader functions exports.
  bool isLibrary = llvm::none_of(functions, isKernel);
  if (isLibrary)
    emitter.require(Capability::Linkage);
  for (FuncOp func : functions) {
    if (func.isExternal() && features.isShader && !isLibrary)
      return emitErrorAbout(calls[func.getName()],
                            "a shader cannot call '" + func.getName() +
                                "', which is not defined");
    if (failed(checkLegal(func)))
      return failure();
    declare(func, isLibrary || !features.isShader);
  }
  for (FuncOp func : functions)
    if (!func.isExternal() &&
        failed(FunctionConverter(state, state.facts[func]).run(func)))
      return failure();
  for (GlobalOp global : module.getOps<GlobalOp>())
    if (!features.isShader && global.isPublic() && !global.getExternal() &&
        !state.globals.get(global))
      return failure();
  return finish(functions);
}

void spv::registerConversionDialects(DialectRegistry &registry) {
  registry.insert<spirv::SPIRVDialect>();
}

LogicalResult spv::convertToSPIRV(ModuleOp module) {
  auto attr = module->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  if (!attr)
    return emitError(module.getLoc(),
                     "the module needs a gmir.target attribute");
  llvm::Expected<Features> features = Features::of(attr);
  if (!features)
    return emitError(module.getLoc(), llvm::toString(features.takeError()));

  OpBuilder builder(module.getContext());
  using spirv::AddressingModel;
  OwningOpRef<spirv::ModuleOp> result = spirv::ModuleOp::create(
      builder, module.getLoc(),
      features->isShader            ? AddressingModel::Logical
      : features->pointerBits == 64 ? AddressingModel::Physical64
                                    : AddressingModel::Physical32,
      features->isShader ? spirv::MemoryModel::GLSL450
                         : spirv::MemoryModel::OpenCL);
  if (failed(ModuleConverter(module, *result, *features).run()))
    return failure();
  if (Attribute files = module->getAttr(GMIRDialect::sourceFilesAttrName))
    (*result)->setAttr(GMIRDialect::sourceFilesAttrName, files);
  module.getBody()->clear();
  module.push_back(result.release());
  return success();
}
