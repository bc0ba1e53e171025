//===- gisel-test-table.cpp - AMDGPU's table against LLVM -----------------===//

#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/amdgpu/mir/Vocabulary.h"
#include "mlir-gisel/check/Claim.h"
#include "passes/Legalizer.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/InitLLVM.h"
#include <set>

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

static cl::opt<std::string> command(cl::Positional, cl::Required,
                                    cl::desc("opcodes|stock|functions"));
static cl::opt<unsigned> every("every", cl::init(1),
                               cl::desc("Print every Nth function"));
static llvm::codegen::RegisterCodeGenFlags codeGenFlags;

/// Why a generic opcode needs no rule.
static StringRef getReason(StringRef name) {
  static const std::pair<StringRef, SmallVector<StringRef>> reasons[] = {
      {"it is part of the dialect's control flow",
       {"G_PHI", "G_BR", "G_BRCOND"}},
      {"it is a gmir.intrinsic",
       {"G_INTRINSIC_W_SIDE_EFFECTS", "G_INTRINSIC_CONVERGENT",
        "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS"}},
      {"it is replaced before import",
       {"G_ADDRSPACE_CAST", "G_TRAP", "G_DEBUGTRAP", "G_UBSANTRAP",
        "G_STACKSAVE", "G_STACKRESTORE", "G_READ_REGISTER",
        "G_WRITE_REGISTER"}},
      {"the IR passes turn each switch into branches",
       {"G_BRJT", "G_JUMP_TABLE"}},
      {"the IR passes remove exceptions and variadic arguments",
       {"G_INVOKE_REGION_START", "G_VASTART", "G_VAARG"}},
      {"only other targets' legalizers and combiners make it",
       {"G_CONSTANT_POOL", "G_INDEXED_LOAD", "G_INDEXED_SEXTLOAD",
        "G_INDEXED_ZEXTLOAD", "G_INDEXED_STORE", "G_BZERO"}},
      {"the IR passes expand it",
       {"G_ATOMICRMW_NAND", "G_ATOMICRMW_FSUB", "G_ATOMICRMW_FMAXIMUM",
        "G_ATOMICRMW_FMINIMUM"}},
      {"AMDGPU has no scalable vectors",
       {"G_VSCALE", "G_SPLAT_VECTOR", "G_STEP_VECTOR"}},
      {"SelectionDAG cannot compile it either",
       {"G_PTRAUTH_GLOBAL_VALUE", "G_BRINDIRECT", "G_BLOCK_ADDR",
        "G_RESET_FPENV", "G_RESET_FPMODE", "G_FTAN", "G_FASIN", "G_FACOS",
        "G_FATAN", "G_FATAN2", "G_FSINH", "G_FCOSH", "G_FTANH"}},
  };
  for (const auto &[reason, names] : reasons)
    if (llvm::is_contained(names, name))
      return reason;
  return {};
}

namespace {
struct Subject {
  const Target &target;
  const Universe &universe;
  Vocabulary &vocabulary;

  /// Visits each key with this opcode once.
  void forEachKey(Opcode opcode,
                  function_ref<void(const Sample &, const Key &)> visit) const {
    DenseSet<Key> seen;
    universe.forEachSample(opcode, [&](const Sample &sample) {
      Block block;
      if (Key key = Key::of(sample.build(universe.context, block));
          seen.insert(key).second)
        visit(sample, key);
    });
  }
};
} // namespace

/// Each generic opcode can be legalized on some type, or else a reason.
static unsigned checkOpcodes(const Subject &subject) {
  constexpr StringLiteral names[] = {
#undef HANDLE_TARGET_OPCODE
#undef HANDLE_TARGET_OPCODE_MARKER
#define HANDLE_TARGET_OPCODE(NAME) #NAME,
#define HANDLE_TARGET_OPCODE_MARKER(MARKER, NAME)
#include "llvm/Support/TargetOpcodes.def"
  };
  ScopedDiagnosticHandler silence(subject.universe.context,
                                  [](Diagnostic &) {});
  unsigned numFaults = 0, numServed = 0;
  for (auto [number, name] : llvm::enumerate(names)) {
    if (!llvm::isPreISelGenericOpcode(number))
      continue;
    bool isServed = false;
    if (std::optional<Opcode> opcode = subject.vocabulary.importOpcode(number))
      subject.forEachKey(*opcode, [&](const Sample &sample, const Key &key) {
        isServed =
            isServed || subject.target.isLegal(key) ||
            Specimen(subject.target, sample).legalize() == Status::Success;
      });
    numServed += isServed;
    if (isServed == getReason(name).empty())
      continue;
    llvm::outs() << "FAILED " << name
                 << (isServed ? " has a reason that it does not need\n"
                              : " has neither a rule nor a reason\n");
    ++numFaults;
  }
  llvm::outs() << numServed << " opcodes are legal or have a rule\n";
  return numFaults;
}

/// Lists the opcodes on which the two tables disagree.
static void compareWithStock(const Subject &subject,
                             const llvm::LegalizerInfo &stock) {
  std::set<StringRef> onlyOurs, onlyTheirs;
  unsigned numAgreed = 0;
  for (const OpcodeInfo &info : getOpcodeInfos()) {
    std::optional<unsigned> number =
        subject.vocabulary.exportOpcode(info.opcode);
    if (!number || !llvm::isPreISelGenericOpcode(*number) ||
        llvm::isPreISelGenericOptimizationHint(*number) || info.isMachineOp())
      continue;
    subject.forEachKey(info.opcode, [&](const Sample &, const Key &key) {
      SmallVector<llvm::LLT> types;
      for (Type type : key.types) {
        // MIR has no such types.
        if (type && (isAggregate(type) || getLaneType(type).isBF16()))
          return;
        if (type)
          types.push_back(Vocabulary::exportType(type));
      }
      // LLVM's table counts on these never to occur.
      if ((info.opcode == Opcode::Bitcast && types[0] == types[1]) ||
          (key.isAtomic &&
           (8 * key.align < getSizeInBits(key.memoryType) ||
            key.getAddressSpace() == llvm::AMDGPUAS::CONSTANT_ADDRESS)))
        return;
      SmallVector<llvm::LegalityQuery::MemDesc> memory;
      auto ordering = key.isAtomic ? llvm::AtomicOrdering::Monotonic
                                   : llvm::AtomicOrdering::NotAtomic;
      if (key.memoryType)
        memory.emplace_back(Vocabulary::exportType(key.memoryType),
                            8 * key.align, ordering, ordering);
      llvm::LegalizeActions::LegalizeAction theirs =
          stock.getAction({*number, types, memory}).Action;
      bool isOurs = subject.target.isLegal(key);
      // "Custom" may leave an instruction as it is.
      if (isOurs && theirs != llvm::LegalizeActions::Legal &&
          theirs != llvm::LegalizeActions::Custom) {
        onlyOurs.insert(info.mnemonic);
        llvm::outs() << "LLVM would change " << key << '\n';
      } else if (!isOurs && theirs == llvm::LegalizeActions::Legal) {
        onlyTheirs.insert(info.mnemonic);
        llvm::outs() << "we would change " << key << '\n';
      } else {
        numAgreed += isOurs;
      }
    });
  }
  llvm::outs() << numAgreed << " keys are legal for both\nlegal only for us:";
  for (StringRef name : onlyOurs)
    llvm::outs() << ' ' << name;
  llvm::outs() << "\nlegal only for LLVM: " << llvm::join(onlyTheirs, " ")
               << '\n';
}

/// A function for each legal key, whose operands are divergent, and a kernel,
/// whose operands are uniform.
static void printFunctions(const Subject &subject) {
  OpBuilder builder(subject.universe.context);
  Location loc = builder.getUnknownLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  unsigned count = 0;
  auto add = [&](const Sample &sample, bool isKernel) {
    builder.setInsertionPointToEnd(module->getBody());
    auto func = FuncOp::create(builder, loc,
                               (getInfo(sample.opcode).mnemonic +
                                (isKernel ? ".kernel." : ".") + Twine(count))
                                   .str(),
                               builder.getFunctionType({}, {}),
                               /*sym_visibility=*/{}, /*arg_attrs=*/{},
                               /*res_attrs=*/{}, /*target=*/{}, /*modes=*/{});
    Block &body = func.getBody().emplaceBlock();
    ValueRange results = sample.build(builder.getContext(), body)->getResults();
    builder.setInsertionPointToEnd(&body);
    if (isKernel) {
      func->setAttr(GMIRDialect::kernelAttrName, builder.getUnitAttr());
      Value out =
          body.addArgument(PointerType::get(builder.getContext(), 1, 64), loc);
      for (Value result : std::exchange(results, {}))
        StoreOp::create(builder, loc, result, out,
                        builder.getAttr<MemoryAttr>(
                            MemoryFlags::store | MemoryFlags::is_volatile,
                            result.getType(), 16, Ordering::not_atomic,
                            Ordering::not_atomic, -1, 0));
    }
    ReturnOp::create(builder, loc, results);
    func.setFunctionType(
        builder.getFunctionType(body.getArgumentTypes(), results.getTypes()));
  };
  for (const OpcodeInfo &info : getOpcodeInfos()) {
    // These stand for something in the machine state.
    if (info.isMachineOp() ||
        llvm::is_contained({Opcode::Constrain, Opcode::TerminatorResult},
                           info.opcode))
      continue;
    bool isFirst = true;
    subject.forEachKey(info.opcode, [&](const Sample &sample, const Key &key) {
      if (subject.target.isLegal(key) &&
          (++count % every == 0 || std::exchange(isFirst, false)))
        for (bool isKernel : {false, true})
          add(sample, isKernel);
    });
  }
  module->print(llvm::outs());
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  context.printOpOnDiagnostic(false);
  TargetFlags flags = {"amdgcn-amd-amdhsa", llvm::codegen::getCPUStr(),
                       llvm::codegen::getFeaturesStr()};
  std::unique_ptr<Target> target = llvm::ExitOnError()(createTarget(
      TargetAttr::get(&context, flags.triple, flags.cpu, flags.features),
      FloatModes::none));
  llvm::LLVMContext llvmContext;
  LLVMInput input;
  llvm::Module module("input", llvmContext);
  module.setDataLayout(llvm::ExitOnError()(
      amdgpu::createMachine(llvm::Triple(flags.triple), flags, input)));
  const llvm::TargetSubtargetInfo &subtarget =
      *input.machine->getSubtargetImpl(*cast<llvm::Function>(
          module.getOrInsertFunction("f", llvm::Type::getVoidTy(llvmContext))
              .getCallee()));
  Vocabulary vocabulary(&context, subtarget);

  Universe universe = Universe::getSmall(&context, module.getDataLayout());
  universe.lengths = {2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 16, 32};
  universe.byteCounts = {1, 2, 4, 8, 12, 16, 32, 64};
  for (auto [space, bits] : {std::pair(0, 64), {4, 64}, {5, 32}})
    universe.pointers.push_back(PointerType::get(&context, space, bits));
  universe.lanes.push_back(universe.pointers.back());
  Subject subject = {*target, universe, vocabulary};
  if (command == "opcodes")
    return checkOpcodes(subject) != 0;
  if (command == "stock")
    compareWithStock(subject, *subtarget.getLegalizerInfo());
  else
    printFunctions(subject);
  return 0;
}
