//===- Annotations.cpp - Keeps the meaning of SPIR-V's metadata -----------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Grammar.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using mlir::gmir::GMIRDialect;
using mlir::gmir::SourceMap;
using mlir::spirv::Decoration;
using mlir::spirv::ExecutionMode;
namespace spv = mlir::gmir::spv;

/// What a step cannot keep, or else nothing.
using Problem = std::optional<std::string>;

/// Metadata in these namespaces may change what a program means.
constexpr StringLiteral meaningfulPrefixes[] = {
    "spirv.", "intel_", "reqd_", "max_work_group_size", "max_global_work_dim"};
/// These of them only describe the source, or give a hint.
constexpr StringLiteral ignoredMetadata[] = {
    "spirv.Source",      "spirv.Generator",
    "spirv.MemoryModel", "spirv.Capability",
    "spirv.Extension",   "spirv.String",
    "spirv.EntryPoint",  "spirv.DecorationCacheControlINTEL"};
/// These only allow an optimization, or repeat what LLVM IR says.
constexpr Decoration ignoredDecorations[] = {
    Decoration::RelaxedPrecision,
    Decoration::Restrict,
    Decoration::Constant,
    Decoration::NonWritable,
    Decoration::NonReadable,
    Decoration::FuncParamAttr,
    Decoration::FPFastMathMode,
    Decoration::LinkageAttributes,
    Decoration::Alignment,
    Decoration::MaxByteOffset,
    Decoration::NoSignedWrap,
    Decoration::NoUnsignedWrap,
    Decoration::NonUniform,
    Decoration::UserSemantic,
    Decoration::CacheControlLoadINTEL,
    Decoration::CacheControlStoreINTEL};

namespace {
class AnnotationLowering {
public:
  AnnotationLowering(Module &module, const SourceMap &sources)
      : module(module), sources(sources), builder(module.getContext()),
        isShader(module.getTargetTriple().isSPIRVLogical()) {
    module.getMDKindNames(kindNames);
  }

  LogicalResult run();

private:
  Problem lowerModule();
  Problem lowerGlobal(GlobalObject &global);
  Problem lowerInstruction(Instruction &instruction);
  Problem lowerDecorations(const Metadata *list, Instruction *instruction);
  void addMode(Function &kernel, ExecutionMode mode,
               ArrayRef<MDOperand> literals);
  void convert(CastInst &conversion, bool saturates, uint64_t rounding);

  Module &module;
  const SourceMap &sources;
  IRBuilder<> builder;
  bool isShader;
  SmallVector<StringRef, 64> kindNames;
};
} // namespace

/// LLVM allows any other metadata to be dropped.
static Problem checkMetadata(StringRef name) {
  if (is_contained(ignoredMetadata, name) ||
      none_of(meaningfulPrefixes,
              [&](StringRef prefix) { return name.starts_with(prefix); }))
    return std::nullopt;
  return "the metadata !" + name.str();
}

static std::optional<uint64_t> getNumber(const Metadata *node, unsigned index) {
  const auto *list = dyn_cast_if_present<MDNode>(node);
  auto *number =
      list && index < list->getNumOperands()
          ? mdconst::dyn_extract_or_null<ConstantInt>(list->getOperand(index))
          : nullptr;
  return number ? std::optional(number->getLimitedValue(UINT32_MAX))
                : std::nullopt;
}

static void forbidRearranging(Value *value) {
  if (auto *op = dyn_cast<Instruction>(value);
      isa_and_present<FPMathOperator>(op)) {
    op->setHasAllowContract(false);
    op->setHasAllowReassoc(false);
  }
}

void AnnotationLowering::convert(CastInst &conversion, bool saturates,
                                 uint64_t rounding) {
  builder.SetInsertPoint(&conversion);
  Value *operands[] = {conversion.getOperand(0),
                       builder.getInt32(isa<SIToFPInst, SExtInst>(conversion)),
                       builder.getInt32(isa<FPToSIInst, SExtInst>(conversion)),
                       builder.getInt32(saturates), builder.getInt32(rounding)};
  conversion.replaceAllUsesWith(spv::callNew(builder, "llvm.spv.convert",
                                             conversion.getType(), operands));
  conversion.eraseFromParent();
}

Problem AnnotationLowering::lowerDecorations(const Metadata *list,
                                             Instruction *instruction) {
  const auto *entries = dyn_cast_if_present<MDNode>(list);
  if (!entries)
    return std::nullopt;
  bool converts =
      isa_and_present<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst,
                      FPTruncInst, FPExtInst, TruncInst, SExtInst, ZExtInst>(
          instruction);
  constexpr uint64_t numRoundings = 4;
  uint64_t rounding = numRoundings;
  bool saturates = false;
  for (const Metadata *entry : entries->operands()) {
    uint64_t number = getNumber(entry, 0).value_or(UINT32_MAX);
    auto decoration = static_cast<Decoration>(number);
    uint64_t literal = getNumber(entry, 1).value_or(numRoundings);
    if (decoration == Decoration::FPRoundingMode && converts &&
        literal < numRoundings)
      rounding = literal;
    else if (decoration == Decoration::SaturatedConversion && converts &&
             instruction->getType()->isIntOrIntVectorTy())
      saturates = true;
    else if (decoration == Decoration::NoContraction && instruction)
      forbidRearranging(instruction);
    // A host finds a kernel's global by its name.
    else if (!isShader &&
             is_contained({Decoration::Binding, Decoration::DescriptorSet},
                          decoration))
      continue;
    else if (!is_contained(ignoredDecorations, decoration))
      return "the decoration " + std::to_string(number) + " in this place";
  }
  if (saturates || rounding != numRoundings)
    convert(cast<CastInst>(*instruction), saturates, rounding);
  return std::nullopt;
}

Problem AnnotationLowering::lowerInstruction(Instruction &instruction) {
  // SPIR-V has no flags for exceptions, and a comparison does not round.
  if (auto *compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&instruction)) {
    builder.SetInsertPoint(compare);
    compare->replaceAllUsesWith(builder.CreateFCmp(compare->getPredicate(),
                                                   compare->getArgOperand(0),
                                                   compare->getArgOperand(1)));
    compare->eraseFromParent();
    return std::nullopt;
  }
  if (isa<ConstrainedFPIntrinsic>(instruction))
    return "a constrained float op";
  if (auto *call = dyn_cast<CallBase>(&instruction)) {
    if (call->getIntrinsicID() == Intrinsic::arithmetic_fence) {
      forbidRearranging(call->getArgOperand(0));
      for_each(call->users(), forbidRearranging);
    }
    for (unsigned i : seq(call->getNumOperandBundles()))
      if (StringRef tag = call->getOperandBundleAt(i).getTagName();
          tag != "convergencectrl" && tag != GMIRDialect::aliasedAttrName &&
          !isa<AssumeInst>(call))
        return "the operand bundle '" + tag.str() + "'";
    // No debugger is there to stop, and no runtime to keep a profile.
    if (call->getIntrinsicID() == Intrinsic::debugtrap ||
        isa<InstrProfInstBase>(call)) {
      call->eraseFromParent();
      return std::nullopt;
    }
  }
  SmallVector<std::pair<unsigned, MDNode *>, 4> attached;
  instruction.getAllMetadataOtherThanDebugLoc(attached);
  MDNode *decorations = nullptr;
  for (auto [kind, node] : attached)
    if (kindNames[kind] == "spirv.Decorations")
      decorations = node;
    else if (Problem problem = checkMetadata(kindNames[kind]))
      return problem;
  return lowerDecorations(decorations, &instruction);
}

void AnnotationLowering::addMode(Function &kernel, ExecutionMode mode,
                                 ArrayRef<MDOperand> literals) {
  SmallVector<Metadata *, 4> numbers(literals.begin(), literals.end());
  if (is_contained({ExecutionMode::LocalSize, ExecutionMode::LocalSizeHint},
                   mode))
    while (numbers.size() < 3)
      numbers.push_back(ConstantAsMetadata::get(builder.getInt32(1)));
  if (mode == ExecutionMode::LocalSize)
    return kernel.setMetadata("reqd_work_group_size",
                              MDNode::get(module.getContext(), numbers));
  numbers.insert(numbers.begin(), ConstantAsMetadata::get(
                                      builder.getInt32(to_underlying(mode))));
  kernel.addMetadata(GMIRDialect::executionModesAttrName,
                     *MDNode::get(module.getContext(), numbers));
}

/// Whether SPIR-V's struct of the same members would put them elsewhere.
static bool hasOwnOffsets(Type *type, const llvm::DataLayout &own,
                          const llvm::DataLayout &usual) {
  if (auto *structure = dyn_cast<StructType>(type);
      structure && structure->isSized()) {
    auto *plain = StructType::get(type->getContext(), structure->elements());
    if (own.getStructLayout(structure)->getMemberOffsets() !=
            usual.getStructLayout(plain)->getMemberOffsets() ||
        own.getTypeAllocSize(structure) != usual.getTypeAllocSize(plain))
      return true;
  }
  if (type->isArrayTy() &&
      own.getTypeAllocSize(type) != usual.getTypeAllocSize(type))
    return true;
  return any_of(type->subtypes(),
                [&](Type *part) { return hasOwnOffsets(part, own, usual); });
}

static bool holdsLocalPointer(Type *type) {
  return type->isPointerTy() ? type->getPointerAddressSpace() == spv::Workgroup
                             : any_of(type->subtypes(), holdsLocalPointer);
}

/// Those of an input or an output say where it goes, and how it is
/// interpolated.
static Problem keepDecorations(const MDNode &list, GlobalVariable &variable) {
  for (Metadata *entry : list.operands()) {
    auto decoration =
        static_cast<Decoration>(getNumber(entry, 0).value_or(UINT32_MAX));
    if (is_contained(ignoredDecorations, decoration))
      continue;
    auto *numbers = dyn_cast_if_present<MDNode>(entry);
    if (!getNumber(entry, 0) ||
        !all_of(seq(numbers->getNumOperands()),
                [&](unsigned i) { return getNumber(entry, i).has_value(); }))
      return "a decoration that is not made of numbers";
    variable.addMetadata(GMIRDialect::decorationsAttrName, *numbers);
  }
  return std::nullopt;
}

Problem AnnotationLowering::lowerGlobal(GlobalObject &global) {
  auto *function = dyn_cast<Function>(&global);
  auto *variable = dyn_cast<GlobalVariable>(&global);
  if (global.isThreadLocal() && global.getAddressSpace() != spv::Input &&
      !isShader)
    return "thread_local";
  if (function && function->hasFnAttribute("hlsl.wavesize"))
    return "a required size of wave";
  if (function && function->getFnAttribute("enable-maximal-reconvergence")
                          .getValueAsString() == "true")
    addMode(*function,
            ExecutionMode{
                spv::findEnumerant("ExecutionMode", "MaximallyReconvergesKHR")
                    ->value},
            {});
  if (function && function->hasKernelCallingConv() &&
      hasOwnOffsets(
          function->getFunctionType(), module.getDataLayout(),
          llvm::DataLayout(module.getTargetTriple().computeDataLayout())))
    return "a packed struct, or one with other offsets than OpenCL's, as an "
           "argument that is not byval";
  // An initial value is bytes, and those of this null need not be zeros.
  if (variable && variable->hasInitializer() &&
      !isa<UndefValue>(variable->getInitializer()) && !isShader &&
      holdsLocalPointer(variable->getValueType()))
    return "a pointer to local memory in an initial value";

  SmallVector<std::pair<unsigned, MDNode *>, 8> attached;
  global.getAllMetadata(attached);
  for (auto [kind, node] : attached) {
    StringRef name = kind < kindNames.size() ? kindNames[kind] : "";
    Problem problem;
    if (name == "spirv.Decorations") {
      problem = variable && spv::isInterface(*variable)
                    ? keepDecorations(*node, *variable)
                    : lowerDecorations(node, nullptr);
    } else if (name == "spirv.ParameterDecorations") {
      for (const Metadata *list : node->operands())
        if (!problem)
          problem = lowerDecorations(list, nullptr);
    } else if (function && name == "work_group_size_hint") {
      addMode(*function, ExecutionMode::LocalSizeHint, node->operands());
    } else if (function && (name == "intel_reqd_sub_group_size" ||
                            name == "reqd_sub_group_size")) {
      addMode(*function, ExecutionMode::SubgroupSize, node->operands());
    } else if (name == "reqd_work_group_size") {
      if (node->getNumOperands() > 3 ||
          any_of(seq(node->getNumOperands()), [&, node = node](unsigned i) {
            return !getNumber(node, i).value_or(0);
          }))
        problem = "a workgroup size other than up to three positive numbers";
      else if (function)
        addMode(*function, ExecutionMode::LocalSize, node->operands());
    } else {
      problem = checkMetadata(name);
    }
    if (problem)
      return problem;
  }
  return std::nullopt;
}

Problem AnnotationLowering::lowerModule() {
  if (!module.getModuleInlineAsm().empty())
    return "module-level assembly";
  for (NamedMDNode &list : module.named_metadata()) {
    if (list.getName() != "spirv.ExecutionMode") {
      if (Problem problem = checkMetadata(list.getName()))
        return problem;
      continue;
    }
    for (MDNode *entry : list.operands()) {
      std::optional<uint64_t> mode = getNumber(entry, 1);
      if (!mode)
        return "an entry of !spirv.ExecutionMode without a number";
      if (auto *kernel =
              mdconst::dyn_extract_or_null<Function>(entry->getOperand(0)))
        addMode(*kernel, static_cast<ExecutionMode>(*mode),
                entry->operands().drop_front(2));
    }
  }
  return std::nullopt;
}

LogicalResult AnnotationLowering::run() {
  constexpr StringLiteral ending = " is not supported for SPIR-V";
  if (Problem problem = lowerModule())
    return mlir::emitError(sources.locateFile(), *problem + ending);
  for (GlobalObject &global : module.global_objects())
    if (Problem problem = lowerGlobal(global))
      return mlir::emitError(sources.locate(global), "in '" + global.getName() +
                                                         "': " + *problem +
                                                         ending);
  for (Function &function : module)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function)))
      if (Problem problem = lowerInstruction(instruction))
        return sources.emitError(instruction) << *problem << ending;
  return success();
}

LogicalResult spv::lowerAnnotations(Module &module, const SourceMap &sources) {
  return AnnotationLowering(module, sources).run();
}
