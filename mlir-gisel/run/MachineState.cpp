//===- MachineState.cpp - What the interpreter needs from LLVM ------------===//

#include "mlir-gisel/run/MachineState.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineFunction.h"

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

LogicalResult MachineState::parse(MemoryBufferRef text,
                                  const TargetFlags &flags,
                                  LLVMContext &context) {
  FailureOr<LLVMInput> read = amdgpu::readMIR(text, flags, context);
  if (failed(read))
    return failure();
  input = std::move(*read);
  machineInfo = std::make_unique<MachineModuleInfo>(input.machine.get());
  if (input.mirParser->parseMachineFunctions(*input.module, *machineInfo))
    return failure();

  for (llvm::Function &each : *input.module) {
    MachineFunction *machine = machineInfo->getMachineFunction(each);
    if (!machine)
      continue;
    Function &function = functions[each.getName()];
    function.machine = machine;
    function.refs = MachineRefs::takeFrom(*machine);
    readFunctionInfo(*input.machine, function);
  }
  return success();
}

const MachineState::Function *MachineState::findFunction(StringRef name) const {
  auto found = functions.find(name);
  return found == functions.end() ? nullptr : &found->second;
}
