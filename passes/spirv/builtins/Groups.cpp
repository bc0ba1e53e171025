//===- Groups.cpp - Functions of subgroups and workgroups -----------------===//

#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static Term reduceInGroup(Term value, GroupStep step, GroupScan scan,
                          GroupScope scope, unsigned cluster = 0) {
  return value.getExpander().create(
      GroupReduce, value.getType(), value,
      GroupAttr::get(value.getContext(), step, scan, scope, cluster));
}

Term spv::testAllEqual(const Call &call, Term scope, Term value) {
  Type type = value.getType();
  if (isScalar(type) && call.features.hasLanes(type) && !type.isBF16())
    return call.emit("GroupNonUniformAllEqual", call.getBool(), {scope, value});
  Term first = moveInGroup("GroupNonUniformBroadcastFirst", value, scope);
  Term isEqual = isIntLike(type) ? eq(value, first) : oeq(value, first);
  if (isVector(type))
    isEqual = call.expander.create(VecReduceAnd, call.getBool(), isEqual);
  return call.emit("GroupNonUniformAll", call.getBool(), {scope, isEqual});
}

/// Gives null for a cluster that is no constant power of two.
static Term reduceCluster(Term value, GroupStep step,
                          std::optional<uint64_t> size) {
  if (!size || !llvm::isPowerOf2_64(*size) || !llvm::isUInt<32>(*size))
    return {};
  return reduceInGroup(value, step, GroupScan::total, GroupScope::active,
                       *size);
}

Term spv::reduceAsInstruction(const Call &call) {
  using spirv::GroupOperation;
  StringRef name = call.name.split('_').first;
  name.consume_front("Group");
  name.consume_back("KHR");
  bool isActive = name.consume_front("NonUniform"),
       isLogical = name.consume_front("Logical");
  name.consume_front("Bitwise");
  auto step = static_cast<GroupStep>(llvm::find(stepNames, name) - stepNames);
  std::optional<uint64_t> scope = call.getNumber(0),
                          operation = call.getNumber(1);
  bool isSubgroup = scope == llvm::to_underlying(spirv::Scope::Subgroup);
  // The generic op has no other scopes and operations.
  if ((!isSubgroup &&
       (isActive || scope != llvm::to_underlying(spirv::Scope::Workgroup))) ||
      !operation ||
      operation > llvm::to_underlying(GroupOperation::ClusteredReduce))
    return call.features.hasLanes(call.type)
               ? call.forward(call.name.split('_').first)
               : Term();
  Term value = isLogical ? getTruth(call[2]) : call[2];
  Term result =
      operation == llvm::to_underlying(GroupOperation::ClusteredReduce)
          ? reduceCluster(value, step, call.getNumber(3))
          : reduceInGroup(value, step, static_cast<GroupScan>(*operation),
                          isActive     ? GroupScope::active
                          : isSubgroup ? GroupScope::subgroup
                                       : GroupScope::workgroup);
  return isLogical && result ? call.toResult(result) : result;
}

/// An index that is a vector goes lane by lane.
static Term move(const Call &call, StringRef instruction, Term scope,
                 ArrayRef<Term> operands) {
  SmallVector<Value> selectors = {scope};
  for (Term operand : operands.drop_front()) {
    for (unsigned i = 0; i < getNumLanes(operand.getType()); ++i) {
      Term lane = getLanes(operand, i);
      selectors.push_back(lane.bits() > 1 &&
                                  call.features.hasLanes(lane.getType())
                              ? lane
                              : zext(lane, wordBits));
    }
  }
  // Before SPIR-V 1.5, this takes only a constant.
  if (instruction == "GroupNonUniformBroadcast" &&
      call.features.minorVersion < 5 && !getConstantBits(selectors.back()))
    instruction = "GroupNonUniformShuffle";
  return moveInGroup(instruction, operands.front(), selectors);
}

Term spv::moveAsInstruction(const Call &call) {
  return move(call, call.name.split('_').first, call[0],
              ArrayRef(call.arguments).drop_front());
}

// The functions of OpenCL and HLSL

static Term getScope(const Call &call) {
  return call.word(llvm::to_underlying(call.name.starts_with("work_")
                                           ? spirv::Scope::Workgroup
                                           : spirv::Scope::Subgroup));
}

/// What follows `sub_group_` or `work_group_`.
static StringRef getTail(const Call &call) {
  return call.name.split("group_").second;
}

static GroupScan getScan(StringRef tail) {
  return tail.contains("inclusive")   ? GroupScan::inclusive
         : tail.contains("exclusive") ? GroupScan::exclusive
                                      : GroupScan::total;
}

static GroupStep getStep(StringRef name, Type type, bool isSigned) {
  bool isFloat = !isIntLike(type);
  return llvm::StringSwitch<GroupStep>(name)
      .Cases({"add", "sum"}, isFloat ? GroupStep::fadd : GroupStep::add)
      .Case("mul", isFloat ? GroupStep::fmul : GroupStep::mul)
      .Case("min", isFloat    ? GroupStep::fmin
                   : isSigned ? GroupStep::smin
                              : GroupStep::umin)
      .Case("max", isFloat    ? GroupStep::fmax
                   : isSigned ? GroupStep::smax
                              : GroupStep::umax)
      .Case("and", GroupStep::all)
      .Case("or", GroupStep::any)
      .Default(GroupStep::parity);
}

Term spv::reduceWave(const Call &call) {
  StringRef name = call.name.rsplit('.').second;
  bool isSigned = !name.consume_front("u");
  return reduceInGroup(call[0], getStep(name, call.type, isSigned),
                       GroupScan::total, GroupScope::active);
}

static Term reduce(const Call &call) {
  StringRef tail = getTail(call);
  bool isLogical = tail.contains("logical");
  GroupStep step = getStep(tail.rsplit('_').second, call.type, call.isSigned);
  Term value = isLogical ? getTruth(call[0]) : call[0];
  Term result =
      tail.starts_with("clustered")
          ? reduceCluster(value, step, call.getNumber(1))
          : reduceInGroup(value, step, getScan(tail),
                          call.name.starts_with("work_") ? GroupScope::workgroup
                          : tail.starts_with("non_uniform")
                              ? GroupScope::active
                              : GroupScope::subgroup);
  return isLogical && result ? call.toResult(result) : result;
}

static Term exchange(const Call &call) {
  StringRef instruction =
      llvm::StringSwitch<StringRef>(getTail(call))
          .Case("broadcast", "GroupBroadcast")
          .Case("non_uniform_broadcast", "GroupNonUniformBroadcast")
          .Case("broadcast_first", "GroupNonUniformBroadcastFirst")
          .Case("shuffle", "GroupNonUniformShuffle")
          .Case("shuffle_xor", "GroupNonUniformShuffleXor")
          .Case("shuffle_up", "GroupNonUniformShuffleUp")
          .Case("shuffle_down", "GroupNonUniformShuffleDown")
          .Default("GroupNonUniformRotateKHR");
  return move(call, instruction, getScope(call), call.arguments);
}

static Term vote(const Call &call) {
  StringRef tail = getTail(call);
  if (tail == "non_uniform_all_equal")
    return call.toResult(testAllEqual(call, getScope(call), call[0]));
  if (tail == "elect")
    return call.ask("GroupNonUniformElect", {getScope(call)});
  StringRef prefix =
      tail.starts_with("non_uniform") ? "GroupNonUniform" : "Group";
  return call.ask(prefix + (tail.ends_with("all") ? "All" : "Any"),
                  {getScope(call), getTruth(call[0])});
}

static Term readBallot(const Call &call) {
  StringRef tail = getTail(call);
  Term scope = getScope(call);
  if (tail == "inverse_ballot")
    return call.ask("GroupNonUniformInverseBallot", {scope, call[0]});
  if (tail == "ballot_bit_extract")
    return call.ask("GroupNonUniformBallotBitExtract",
                    {scope, call[0], call[1]});
  if (tail.contains("find"))
    return call.forward(tail.ends_with("lsb") ? "GroupNonUniformBallotFindLSB"
                                              : "GroupNonUniformBallotFindMSB",
                        {scope});
  return call.forward("GroupNonUniformBallotBitCount",
                      {scope, llvm::to_underlying(getScan(tail))});
}

static Term accessBlock(const Call &call) {
  bool isImage = isa<HandleType>(call[0].getType());
  Type lane =
      getLaneType(call.type ? call.type : call.arguments.back().getType());
  return call.forward(Twine(isImage ? "SubgroupImage" : "Subgroup") +
                          (call.type ? "BlockReadINTEL" : "BlockWriteINTEL"),
                      {}, ArrayRef(lane).drop_front(isImage));
}

constexpr Builtin builtins[] = {
    {"get_sub_group_size", "i=", readVariable, "SubgroupSize"},
    {"get_max_sub_group_size", "i=", readVariable, "SubgroupMaxSize"},
    {"get_num_sub_groups", "i=", readVariable, "NumSubgroups"},
    {"get_enqueued_num_sub_groups", "i=", readVariable, "NumEnqueuedSubgroups"},
    {"get_sub_group_id", "i=", readVariable, "SubgroupId"},
    {"get_sub_group_local_id __hlsl_wave_get_lane_index", "i=", readVariable,
     "SubgroupLocalInvocationId"},
    {"get_sub_group_eq_mask", "i=", readVariable, "SubgroupEqMask"},
    {"get_sub_group_ge_mask", "i=", readVariable, "SubgroupGeMask"},
    {"get_sub_group_gt_mask", "i=", readVariable, "SubgroupGtMask"},
    {"get_sub_group_le_mask", "i=", readVariable, "SubgroupLeMask"},
    {"get_sub_group_lt_mask", "i=", readVariable, "SubgroupLtMask"},
    {"(sub|work)_group_(reduce|scan_(in|ex)clusive)_(add|mul|min|max|(logical_)"
     "?(and|or|xor)) "
     "sub_group_non_uniform_(reduce|scan_(in|ex)clusive)_(add|mul|min|max|("
     "logical_)?(and|or|xor))",
     "n=r", reduce},
    {"sub_group_clustered_reduce_(add|mul|min|max|(logical_)?(and|or|xor))",
     "n=rb", reduce},
    {"sub_group_broadcast_first", "n=r", exchange},
    {"sub_group_(non_uniform_)?broadcast sub_group_shuffle(_xor|_up|_down)? "
     "sub_group_rotate",
     "n=rb", exchange},
    {"sub_group_clustered_rotate", "n=rbb", exchange},
    {"work_group_broadcast", "n=rb|bb", exchange},
    {"(sub|work)_group_(all|any) sub_group_non_uniform_(all|any)", "i=b", vote},
    {"sub_group_non_uniform_all_equal", "i=n", vote},
    {"sub_group_elect", "i=", vote},
    {"sub_group_ballot", "i=b",
     [](const Call &call) {
       return call.emit("GroupNonUniformBallot", call.type,
                        {getScope(call), getTruth(call[0])});
     }},
    {"sub_group_inverse_ballot "
     "sub_group_ballot_(bit_count|(in|ex)clusive_scan|find_[lm]sb)",
     "i=i", readBallot},
    {"sub_group_ballot_bit_extract", "i=ib", readBallot},
    {"intel_sub_group_shuffle", "n=rb", forwardCall, "SubgroupShuffleINTEL"},
    {"intel_sub_group_shuffle_xor", "n=rb", forwardCall,
     "SubgroupShuffleXorINTEL"},
    {"intel_sub_group_shuffle_up", "n=rrb", forwardCall,
     "SubgroupShuffleUpINTEL"},
    {"intel_sub_group_shuffle_down", "n=rrb", forwardCall,
     "SubgroupShuffleDownINTEL"},
    {"intel_sub_group_block_read(_u[csil])?(2|4|8|16)?", "i=x|i", accessBlock},
    {"intel_sub_group_block_write(_u[csil])?(2|4|8|16)?", "v=xi|i",
     accessBlock},
};

ArrayRef<Builtin> spv::getGroupBuiltins() { return builtins; }
