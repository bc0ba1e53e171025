//===- MachineState.cpp - What the interpreter needs from LLVM ------------===//

#include "mlir-gisel/run/MachineState.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using mlir::gmir::MachineState;

namespace {
struct Preload {
  std::string reg;
};
} // namespace

LLVM_YAML_IS_STRING_MAP(Preload)

template <>
struct yaml::MappingTraits<Preload> {
  static void mapping(IO &io, Preload &preload) {
    io.mapOptional("reg", preload.reg);
  }
};

template <>
struct yaml::MappingTraits<MachineState::Function> {
  static void mapping(IO &io, MachineState::Function &function) {
    std::map<std::string, Preload> arguments;
    io.mapOptional("ldsSize", function.localMemorySize);
    io.mapOptional("argumentInfo", arguments);
    for (const auto &[name, preload] : arguments)
      function.preloaded[name] = StringRef(preload.reg).ltrim('$').upper();
  }
};

/// AMDGPU's function info is private to the back end, except as YAML.
static void readFunctionInfo(const TargetMachine &target,
                             MachineState::Function &function) {
  std::unique_ptr<yaml::MachineFunctionInfo> info(
      target.convertFuncInfoToYAML(*function.machine));
  std::string text;
  raw_string_ostream os(text);
  yaml::Output output(os);
  output << info;
  yaml::Input input(text, nullptr, [](const SMDiagnostic &, void *) {});
  input.setAllowUnknownKeys(true);
  input >> function;
}

std::unique_ptr<MachineState> MachineState::parse(MemoryBufferRef text,
                                                  const TargetFlags &flags,
                                                  LLVMContext &context) {
  FailureOr<LLVMInput> input = amdgpu::readMIR(text, flags, context);
  if (failed(input))
    return nullptr;
  auto state = std::make_unique<MachineState>();

  state->input = std::move(*input);
  auto &[target, module, parser, positions] = state->input;
  state->machineInfo = std::make_unique<MachineModuleInfo>(target.get());
  if (parser->parseMachineFunctions(*module, *state->machineInfo))
    return nullptr;

  for (llvm::Function &each : *module) {
    MachineFunction *machine = state->machineInfo->getMachineFunction(each);
    if (!machine)
      continue;
    Function &function = state->functions[each.getName()];
    function.machine = machine;
    function.refs = MachineRefs::takeFrom(*machine);
    readFunctionInfo(*target, function);
  }
  return state;
}

const MachineState::Function *MachineState::findFunction(StringRef name) const {
  auto found = functions.find(name);
  return found == functions.end() ? nullptr : &found->second;
}

std::optional<std::vector<uint8_t>>
MachineState::getInitializer(GlobalVariable &variable) const {
  if (!variable.hasInitializer())
    return std::nullopt;
  const llvm::DataLayout &layout = getModule().getDataLayout();
  llvm::Type *byteType = llvm::Type::getInt8Ty(variable.getContext());
  std::vector<uint8_t> bytes(layout.getTypeAllocSize(variable.getValueType()));
  for (auto [offset, byte] : enumerate(bytes)) {
    Constant *loaded = ConstantFoldLoadFromConst(
        variable.getInitializer(), byteType, APInt(64, offset), layout);
    if (const auto *number = dyn_cast_if_present<ConstantInt>(loaded))
      byte = number->getZExtValue();
    else if (!isa_and_present<UndefValue>(loaded))
      return std::nullopt;
  }
  return bytes;
}
