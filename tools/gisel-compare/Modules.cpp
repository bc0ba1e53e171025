//===- Modules.cpp - Reading, splitting and linking LLVM IR ---------------===//

#include "tools/gisel-compare/Modules.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <mutex>

using namespace gisel;
using namespace gisel::compare;
using namespace llvm;

/// The readers verify a module that has debug info, and abort if it is broken.
/// Only this option of LLVM's stops them.
static void leaveVerifyingToCaller() {
  StringRef name = "disable-auto-upgrade-debug-info";
  if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
    option->addOccurrence(0, name, "true");
}

Expected<std::unique_ptr<Module>>
compare::loadModule(StringRef path, StringRef triple, LLVMContext &context) {
  static std::once_flag once;
  std::call_once(once, leaveVerifyingToCaller);
  // As in llc. It decides default alignments, and what the verifier accepts.
  auto getLayout = [&](StringRef ownTriple,
                       StringRef) -> std::optional<std::string> {
    Triple target(Triple::normalize(triple.empty() ? ownTriple : triple));
    if (!target.isAMDGCN() && !target.isSPIRV())
      return std::nullopt;
    return target.computeDataLayout();
  };
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module =
      parseIRFile(path, diagnostic, context, ParserCallbacks(getLayout));
  if (!module) {
    Error error = createStringError(diagnostic.getMessage());
    if (diagnostic.getLineNo() > 0)
      return createFileError(path, diagnostic.getLineNo(), std::move(error));
    return createFileError(path, std::move(error));
  }
  std::string complaint;
  raw_string_ostream stream(complaint);
  bool hasBrokenDebugInfo = false;
  if (verifyModule(*module, &stream, &hasBrokenDebugInfo))
    return createFileError(
        path, createStringError(StringRef(complaint).split('\n').first));
  // The compilers drop it too, and go on.
  if (hasBrokenDebugInfo)
    StripDebugInfo(*module);
  return module;
}

bool compare::isPlainName(StringRef name) {
  return !name.empty() && all_of(name, [](char c) {
    return isAlnum(c) || c == '_' || c == '.';
  });
}

/// Whether `value` is a function whose code ends up in its callers.
static bool isInlined(const Value *value) {
  const auto *function = dyn_cast<Function>(value);
  return function && function->hasFnAttribute(Attribute::AlwaysInline);
}

/// The constants that `function` refers to, also through initializers and
/// aliases, but not through other functions.
static SetVector<const Value *> collectReferences(const Function &function) {
  SetVector<const Value *> references;
  auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (isa_and_present<Constant>(operand))
        references.insert(operand);
  };
  references.insert(&function);
  for (size_t i = 0; i < references.size(); ++i) {
    addOperands(*cast<User>(references[i]));
    if (i == 0 || isInlined(references[i]))
      for (const Instruction &instruction :
           instructions(cast<Function>(references[i])))
        addOperands(instruction);
  }
  return references;
}

static void defineAsStub(Function &function) {
  LLVMContext &context = function.getContext();
  Type *type = function.getReturnType();
  ReturnInst::Create(context,
                     type->isVoidTy() ? nullptr : PoisonValue::get(type),
                     BasicBlock::Create(context, "", &function));
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
}

IsolatedFunction compare::isolate(const Function &function) {
  const Module &source = *function.getParent();
  SetVector<const Value *> references = collectReferences(function);
  ValueToValueMapTy clones;
  std::unique_ptr<Module> module =
      CloneModule(source, clones, [&](const GlobalValue *global) {
        return global == &function ||
               ((!isa<Function>(global) || isInlined(global)) &&
                references.contains(global));
      });

  for (const GlobalValue &global : source.global_values()) {
    auto *clone = cast<GlobalValue>(clones[&global]);
    if (!references.contains(&global)) {
      // HLSL's constant buffers are variables that metadata lists.
      if (clone->use_empty() &&
          (isa<Function>(clone) || !clone->isUsedByMetadata()))
        clone->eraseFromParent();
    } else if (&global != &function && isa<Function>(global) &&
               !global.isDeclaration() && !isInlined(&global)) {
      defineAsStub(*cast<Function>(clone));
    }
  }

  // Nothing calls it now, and it must not be dropped for that.
  auto *clone = cast<Function>(clones[&function]);
  clone->setLinkage(GlobalValue::ExternalLinkage);
  if (!isPlainName(clone->getName()))
    clone->setName("isolated");
  return {to_string(*module), clone->getName().str()};
}

/// An omitted function that is still called becomes a stub, as in isolation.
static void omitFunctions(Module &module, ArrayRef<size_t> places) {
  SmallVector<Function *> definitions;
  for (Function &function : module)
    if (!function.isDeclaration())
      definitions.push_back(&function);
  for (size_t place : places)
    definitions[place]->deleteBody();
  for (size_t place : places) {
    if (definitions[place]->use_empty())
      definitions[place]->eraseFromParent();
    else
      defineAsStub(*definitions[place]);
  }
}

Expected<std::string> compare::linkFiles(ArrayRef<BatchMember> members,
                                         StringRef triple) {
  LLVMContext context;
  // The default handler exits at an error. The linker's result tells of it.
  context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Module linked("batch", context);
  Linker linker(linked);
  for (auto [index, member] : enumerate(members)) {
    StringRef path = member.path;
    Expected<std::unique_ptr<Module>> module =
        loadModule(path, triple, context);
    if (!module)
      return module.takeError();
    omitFunctions(**module, member.omitted);
    for (GlobalValue &global : (*module)->global_values()) {
      if (global.isDeclaration() || global.hasAppendingLinkage())
        continue;
      global.setName("case" + Twine(index) + "." + global.getName());
      if (auto *object = dyn_cast<GlobalObject>(&global))
        object->setComdat(nullptr);
      // The linker drops these if they are unused.
      if (global.hasLinkOnceLinkage())
        global.setLinkage(GlobalValue::ExternalLinkage);
    }
    if (linker.linkInModule(std::move(*module)))
      return createStringError("cannot link '" + path + "' with the others");
  }
  return to_string(linked);
}

/// Spells a scalar type as the names of grid cases do.
static std::string getElementName(Type *type) {
  if (type->isAggregateType())
    return "aggregate";
  if (type->isPointerTy())
    return "p" + utostr(type->getPointerAddressSpace());
  if (!type->isIntegerTy() && !type->isFloatingPointTy())
    return "other";
  const char *prefix = type->isIntegerTy()  ? "i"
                       : type->isBFloatTy() ? "bf"
                                            : "f";
  return prefix + utostr(type->getScalarSizeInBits());
}

std::set<Operation> compare::collectOperations(const Function &function) {
  std::set<Operation> operations;
  for (const Instruction &instruction : instructions(function)) {
    Type *type = isa<StoreInst, CmpInst, ExtractElementInst>(instruction)
                     ? instruction.getOperand(0)->getType()
                     : instruction.getType();
    if (type->isVoidTy())
      continue;
    StringRef opcode = instruction.getOpcodeName();
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() != Intrinsic::not_intrinsic) {
      opcode = Intrinsic::getBaseName(call->getIntrinsicID());
      opcode.consume_front("llvm.");
    }
    auto *vector = dyn_cast<FixedVectorType>(type);
    operations.insert({opcode.str(), getElementName(type->getScalarType()),
                       vector ? vector->getNumElements() : 0});
  }
  return operations;
}
