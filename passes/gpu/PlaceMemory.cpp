//===- PlaceMemory.cpp - The gmir-place-memory pass -----------------------===//

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "passes/gpu/Passes.h"
#include "passes/gpu/Platform.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRPLACEMEMORY
#include "passes/gpu/Passes.h.inc"

using Space = gpu::AddressSpace;

/// Reads the three spellings of a memory space that all targets share.
static std::optional<Space> getSpace(BaseMemRefType type) {
  Attribute space = type.getMemorySpace();
  if (auto own = dyn_cast_if_present<gpu::AddressSpaceAttr>(space))
    return own.getValue();
  auto is = [&](int64_t number, ArrayRef<spirv::StorageClass> classes) {
    if (auto own = dyn_cast_if_present<spirv::StorageClassAttr>(space))
      return llvm::is_contained(classes, own.getValue());
    auto own = dyn_cast_if_present<IntegerAttr>(space);
    return own && own.getValue() == number;
  };
  using Class = spirv::StorageClass;
  if (is(1, {Class::StorageBuffer, Class::CrossWorkgroup}))
    return Space::Global;
  if (is(3, Class::Workgroup))
    return Space::Workgroup;
  if (is(5, Class::Function))
    return Space::Private;
  return std::nullopt;
}

static BaseMemRefType withSpace(BaseMemRefType type, Attribute space) {
  if (auto ranked = dyn_cast<MemRefType>(type))
    return MemRefType(MemRefType::Builder(ranked).setMemorySpace(space));
  return UnrankedMemRefType::get(type.getElementType(), space);
}

static BaseMemRefType withSpace(BaseMemRefType type, Space space) {
  return withSpace(type, gpu::AddressSpaceAttr::get(type.getContext(), space));
}

/// Moves `buffer` to `space`, and casts it back for its users.
static void moveTo(Value buffer, Space space) {
  auto type = cast<MemRefType>(buffer.getType());
  buffer.setType(withSpace(type, space));
  OpBuilder builder(buffer.getContext());
  builder.setInsertionPointAfterValue(buffer);
  auto cast =
      memref::MemorySpaceCastOp::create(builder, buffer.getLoc(), type, buffer);
  buffer.replaceAllUsesExcept(cast, cast);
}

/// An alloca ends with the body of its loop, so all trips can share one.
static void hoistFromLoop(memref::AllocaOp alloca) {
  Operation *scope = alloca->getParentOp();
  while (isa<scf::IfOp>(scope))
    scope = scope->getParentOp();
  if (alloca->getNumOperands() || !isa<scf::ForOp>(scope))
    return;
  Block &entry = scope->getParentOfType<FunctionOpInterface>().front();
  alloca->moveBefore(&entry, entry.begin());
}

namespace {
class Placer {
public:
  Placer(gpu::GPUModuleOp module, const Platform &platform)
      : module(module), platform(platform), symbols(module) {}

  LogicalResult run();

private:
  LogicalResult place(Operation *op);
  LogicalResult placeGlobal(memref::GlobalOp global);
  LogicalResult placeAttributions(gpu::GPUFuncOp func);
  /// Replaces `buffer`, which is in workgroup memory, with a new global.
  LogicalResult share(Value buffer, IntegerAttr alignment);
  void respellSpaces();

  gpu::GPUModuleOp module;
  const Platform &platform;
  SymbolTable symbols;
};

struct PlaceMemoryPass : impl::GMIRPlaceMemoryBase<PlaceMemoryPass> {
  void runOnOperation() override {
    FailureOr<Platform> platform = Platform::of(getOperation());
    if (failed(platform) || failed(Placer(getOperation(), *platform).run()))
      signalPassFailure();
  }
};
} // namespace

LogicalResult Placer::share(Value buffer, IntegerAttr alignment) {
  Location loc = buffer.getLoc();
  auto type = cast<MemRefType>(buffer.getType());
  if (!type.hasStaticShape() || !type.getLayout().isIdentity())
    return emitError(loc, "workgroup memory needs a static shape and the "
                          "identity layout");
  if (getSpace(type) != Space::Workgroup)
    return emitError(loc) << type << " is not in workgroup memory";
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto global = memref::GlobalOp::create(
      builder, loc, "__workgroup", builder.getStringAttr("private"), type,
      /*initial_value=*/builder.getUnitAttr(), /*constant=*/false, alignment);
  StringAttr name = symbols.insert(global);
  builder.setInsertionPointAfterValue(buffer);
  buffer.replaceAllUsesWith(
      memref::GetGlobalOp::create(builder, loc, type, name.getValue()));
  return success();
}

LogicalResult Placer::placeAttributions(gpu::GPUFuncOp func) {
  for (auto [index, buffer] : llvm::enumerate(func.getWorkgroupAttributions()))
    if (failed(share(buffer, dyn_cast_if_present<IntegerAttr>(
                                 func.getWorkgroupAttributionAttr(
                                     index, "llvm.align")))))
      return failure();
  func.front().eraseArguments(func.getFirstWorkgroupAttributionIndex(),
                              func.getNumWorkgroupAttributions());
  func->setAttr(gpu::GPUFuncOp::getNumWorkgroupAttributionsAttrName(),
                Builder(func).getI64IntegerAttr(0));
  func.removeWorkgroupAttribAttrsAttr();

  // MLIR allocates these in private memory, whatever their type says.
  for (BlockArgument buffer : func.getPrivateAttributions())
    if (getSpace(cast<MemRefType>(buffer.getType())) != Space::Private)
      moveTo(buffer, Space::Private);
  return success();
}

LogicalResult Placer::placeGlobal(memref::GlobalOp global) {
  MemRefType type = global.getType();
  bool isOpen = !type.getMemorySpace();
  if (!isOpen && !(platform.isVulkan() && getSpace(type) == Space::Global))
    return success();
  if (platform.isVulkan() && !global.getConstantInitValue())
    return emitError(global.getLoc(), "a shader's global must be a constant or "
                                      "in workgroup memory; pass a buffer");
  Space space = platform.isVulkan() ? Space::Private : Space::Global;
  global.setType(cast<MemRefType>(withSpace(type, space)));
  module.walk([&](memref::GetGlobalOp use) {
    if (use.getName() == global.getName())
      moveTo(use, space);
  });
  return success();
}

LogicalResult Placer::place(Operation *op) {
  if (auto func = dyn_cast<gpu::GPUFuncOp>(op))
    return placeAttributions(func);
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return placeGlobal(global);
  if (!isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp>(op))
    return success();

  bool frees = isa<memref::DeallocOp>(op);
  Value buffer = frees ? op->getOperand(0) : op->getResult(0);
  auto type = cast<BaseMemRefType>(buffer.getType());
  if (getSpace(type) == Space::Workgroup) {
    if (!frees &&
        failed(share(buffer, op->getAttrOfType<IntegerAttr>("alignment"))))
      return failure();
    op->erase();
  } else if (!isa<memref::AllocaOp>(op)) {
    return emitError(op->getLoc(), "a kernel has no heap; use memref.alloca or "
                                   "workgroup memory");
  } else if (type.getMemorySpace() && getSpace(type) != Space::Private) {
    return emitError(op->getLoc(),
                     "an alloca must be in private or workgroup memory");
  } else {
    hoistFromLoop(cast<memref::AllocaOp>(op));
    if (!type.getMemorySpace())
      moveTo(buffer, Space::Private);
  }
  return success();
}

static LogicalResult checkSpaces(Operation *op) {
  auto func = dyn_cast<FunctionOpInterface>(op);
  for (Type type : func ? TypeRange(func.getArgumentTypes())
                        : TypeRange(op->getResultTypes()))
    if (auto memory = dyn_cast<BaseMemRefType>(type);
        memory && memory.getMemorySpace() && !getSpace(memory))
      return emitError(op->getLoc())
             << "SPIR-V has no memory space " << memory.getMemorySpace();
  return success();
}

/// AMDGPU's lowering wants the gpu dialect's spaces, and SPIR-V's LLVM's.
void Placer::respellSpaces() {
  Builder builder(module);
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](BaseMemRefType type) -> Type {
    std::optional<Space> space = getSpace(type);
    if (platform.isAMDGPU())
      return space ? withSpace(type, *space) : type;
    return withSpace(
        type, builder.getI64IntegerAttr(platform.getAddressSpace(space)));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

LogicalResult Placer::run() {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops)
    if ((!platform.isAMDGPU() && failed(checkSpaces(op))) || failed(place(op)))
      return failure();
  respellSpaces();
  return success();
}

} // namespace mlir::gmir
