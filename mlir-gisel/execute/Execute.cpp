//===- Execute.cpp - Runs the kernels of an AMDGPU code object ------------===//

#include "mlir-gisel/execute/Execute.h"
#include "mlir-gisel/execute/Decoder.h"
#include "mlir-gisel/execute/Dispatch.h"
#include "mlir-gisel/execute/InstructionSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gisel::execute;

namespace {
/// Runs the groups of one dispatch, one after another.
struct Scheduler {
  Error runGroup(MutableArrayRef<Wave> waves);
  Error step(Wave &wave);

  const CodeObject &object;
  Decoder &decoder;
  Garbage &garbage;
  Counts &counts;
  u64 maxSteps, steps = 0;
};
} // namespace

Error Scheduler::step(Wave &wave) {
  u64 address = wave.pc;
  Expected<const Instruction &> instr = decoder.decode(address);
  if (!instr)
    return createStringError(object.describe(address) + ": " +
                             toString(instr.takeError()));
  ++(StringRef(instr->name).starts_with("s_") ? counts.scalar : counts.vector);
  wave.pc += instr->size;
  wave.time = ++steps;
  if (steps > maxSteps)
    wave.fail("the kernel has not ended after " + Twine(maxSteps) +
              " instructions");
  else if (instr->definition->action)
    instr->definition->action(wave, *instr);
  if (wave.fault.empty())
    return Error::success();
  return createStringError(formatv("{0}: '{1}': {2}", object.describe(address),
                                   instr->text, wave.fault));
}

Error Scheduler::runGroup(MutableArrayRef<Wave> waves) {
  auto canRun = [&](const Wave &wave) {
    return !wave.hasEnded && all_of(waves, [&](const Wave &other) {
      return other.hasEnded || other.barriersSignalled >= wave.barriersAwaited;
    });
  };
  // Turns of uneven length let a missing barrier show, and a lock be released.
  // The wave that has signalled least is never held up.
  constexpr u64 longestTurn = 200;
  while (any_of(waves, canRun)) {
    Wave &wave = waves[garbage.next() % waves.size()];
    for (u64 turn = garbage.next() % longestTurn; turn && canRun(wave); --turn)
      if (Error error = step(wave))
        return error;
  }
  return Error::success();
}

/// Each buffer straddles a multiple of 4 GiB, so that a lost carry is seen.
static u64 getBufferAddress(size_t index) {
  return bufferBase + (index << 34) - 256;
}

Expected<Counts>
gisel::execute::executeKernels(StringRef file, ArrayRef<std::string> kernels,
                               const Launch &launch,
                               MutableArrayRef<Argument> arguments) {
  Memory memory;
  Expected<CodeObject> object = CodeObject::load(file, memory);
  if (!object)
    return object.takeError();
  SmallVector<u64> addresses;
  for (auto [index, argument] : enumerate(arguments)) {
    addresses.push_back(getBufferAddress(index));
    if (argument.kind == Argument::Buffer)
      memory.map(addresses.back(),
                 {"buffer " + std::to_string(index), argument.bytes});
  }

  Garbage garbage(launch.seed);
  Counts counts;
  std::map<unsigned, Decoder> decoders;
  for (const std::string &name : kernels) {
    auto kernel = object->kernels.find(name);
    if (kernel == object->kernels.end())
      return createStringError("there is no kernel '" + name + "'");
    Dispatch dispatch(object->processor, kernel->second, launch, memory,
                      garbage);
    if (Error error = dispatch.prepare(arguments, addresses))
      return createStringError("kernel '" + name +
                               "': " + toString(std::move(error)));
    Decoder &decoder = decoders
                           .try_emplace(dispatch.waveSize, object->processor,
                                        dispatch.waveSize, memory)
                           .first->second;
    Scheduler scheduler = {*object, decoder, garbage, counts, launch.maxSteps};
    for (u32 z : seq(dispatch.getGroupCount(2)))
      for (u32 y : seq(dispatch.getGroupCount(1)))
        for (u32 x : seq(dispatch.getGroupCount(0))) {
          std::vector<Wave> waves = dispatch.startGroup({x, y, z});
          if (Error error = scheduler.runGroup(waves))
            return error;
        }
  }

  for (auto [argument, address] : zip_equal(arguments, addresses))
    if (argument.kind == Argument::Buffer)
      argument.bytes = std::move(memory.getRegion(address).bytes);
  return counts;
}
