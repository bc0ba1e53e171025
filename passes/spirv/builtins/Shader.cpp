//===- Shader.cpp - The llvm.spv intrinsics -------------------------------===//

#include "passes/spirv/Rules.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static Term readMaxSize(const Call &call) {
  return call.read(call.features.isShader ? "SubgroupSize" : "SubgroupMaxSize");
}

/// The extended instruction of the same meaning.
static Term callExtended(const Call &call) {
  using Names = std::pair<StringRef, StringRef>;
  Names names = llvm::StringSwitch<Names>(call.name)
                    .Case("degrees", {"Degrees", "degrees"})
                    .Case("radians", {"Radians", "radians"})
                    .Case("frac", {"Fract", ""})
                    .Case("lerp", {"FMix", "mix"})
                    .Case("rsqrt", {"InverseSqrt", "rsqrt"})
                    .Case("smoothstep", {"SmoothStep", "smoothstep"})
                    .Case("step", {"Step", "step"})
                    .Case("nclamp", {"NClamp", "fclamp"})
                    .Case("cross", {"Cross", "cross"})
                    .Case("distance", {"Distance", "distance"})
                    .Case("length", {"Length", "length"})
                    .Case("normalize", {"Normalize", "normalize"})
                    .Case("faceforward", {"FaceForward", ""})
                    .Case("reflect", {"Reflect", ""})
                    .Case("refract", {"Refract", ""});
  auto [vulkan, opencl] = names;
  if (!call.features.isShader && opencl.empty())
    return {};
  std::string name =
      (call.features.isShader ? "GL." + vulkan : "CL." + opencl).str();
  bool isGeometric =
      llvm::is_contained({"cross", "distance", "length", "normalize",
                          "faceforward", "reflect", "refract"},
                         call.name);
  return isGeometric ? call.whole(name) : call.lanewise(name);
}

static Term getSign(const Call &call) {
  Term x = call[0];
  bool isInteger = isIntLike(x.getType());
  Term isPositive = isInteger ? slt(0, x) : ogt(x, 0.0);
  return select(isInteger ? slt(x, 0) : olt(x, 0.0), -1,
                zext(isPositive, getLaneBits(call.type)));
}

static Term addPackedProducts(const Call &call) {
  Call factors = call;
  factors.arguments.erase(factors.arguments.begin());
  bool isSigned = call.name.contains("i8");
  return call[0] + dotOfIntegers(factors, isSigned, isSigned);
}

static Term askWave(const Call &call) {
  return call.forward(call.name, {getSubgroupScope(call.expander)});
}

static Term countActiveBits(const Call &call) {
  Term scope = getSubgroupScope(call.expander);
  Term ballot =
      call.emit("GroupNonUniformBallot", VectorType::get(4, scope.getType()),
                {scope, call[0]});
  return call.emit("GroupNonUniformBallotBitCount", call.type,
                   {scope, /*Reduce=*/0, ballot});
}

/// SPIR-V has derivatives only of f32.
static Term differentiate(const Call &call) {
  if (call[0].bits() > 32)
    return {};
  std::string name =
      call.name == "fwidth" ? "Fwidth" : std::string("DPd") + call.name[2];
  if (call.name.contains('.'))
    name += call.name.ends_with("fine") ? "Fine" : "Coarse";
  Type singles =
      withLaneType(call.type, Float32Type::get(call.type.getContext()));
  return fpcast(callLanewise(name, fpcast(call[0], singles)), call.type);
}

/// A counter of the subgroup's own, or one of the device.
static Term readClock(const Call &call) {
  constexpr int device = 1, subgroup = 3;
  return call.emit("ReadClockKHR",
                   VectorType::get(2, call.expander.getIntType(wordBits)),
                   {call.name == "readcyclecounter" ? subgroup : device});
}

/// -1 if there is no such bit.
static Term findBit(const Call &call) {
  Term x = call[0];
  if (call.name == "firstbitlow")
    return select(eq(x, 0), -1, count(CttzZeroUndef, x));
  return (x.bits() - 1) -
         count(Ctlz, call.name == "firstbitshigh" ? x ^ signMask(x) : x);
}

constexpr Builtin builtins[] = {
    {"thread.id", "i=i", readVariable, "GlobalInvocationId"},
    {"group.id", "i=i", readVariable, "WorkgroupId"},
    {"thread.id.in.group", "i=i", readVariable, "LocalInvocationId"},
    {"num.workgroups", "i=i", readVariable, "NumWorkgroups"},
    {"workgroup.size", "i=i", readVariable, "WorkgroupSize"},
    {"global.size", "i=i", readVariable, "GlobalSize"},
    {"global.offset", "i=i", readVariable, "GlobalOffset"},
    {"flattened.thread.id.in.group", "i=", readVariable,
     "LocalInvocationIndex"},
    {"subgroup.size wave.get.lane.count", "i=", readVariable, "SubgroupSize"},
    {"subgroup.max.size", "i=", readMaxSize},
    {"num.subgroups", "i=", readVariable, "NumSubgroups"},
    {"subgroup.id", "i=", readVariable, "SubgroupId"},
    {"subgroup.local.invocation.id", "i=", readVariable,
     "SubgroupLocalInvocationId"},
    {"wave.reduce.(sum|u?min|u?max)", "n=r", reduceWave},
    {"wave.all", "i=|b", askWave, "GroupNonUniformAll"},
    {"wave.any", "i=|b", askWave, "GroupNonUniformAny"},
    {"wave.ballot", "i=|b", askWave, "GroupNonUniformBallot"},
    {"wave.is.first.lane", "i=|b", askWave, "GroupNonUniformElect"},
    {"wave.active.countbits", "i=b", countActiveBits},
    {"wave.readlane", "x=rw",
     [](const Call &call) {
       return moveInGroup("GroupNonUniformShuffle", call[0],
                          {getSubgroupScope(call.expander), call[1]});
     }},
    {"dd(x|y)(\\.coarse|\\.fine)? fwidth", "f=r", differentiate},
    {"discard", "v=", forwardCall, "Discard"},
    {"readcyclecounter readsteadycounter", "i=", readClock},
    {"generic.cast.to.ptr.explicit", "p=p", castExplicitly},
    {"variable.load(\\.[0-9]+)?", "x=p|w",
     [](const Call &call) {
       return call.emit("Variable.Load", call.type,
                        llvm::to_vector_of<Arg>(call.arguments),
                        Traits::removable);
     }},
    {"variable.store(\\.[0-9]+)?", "v=px", forwardCall, "Variable.Store"},
    {"group.memory.barrier.with.group.sync buffer.barrier.with.group.sync",
     "v=", synchronize},
    {"resource.nonuniformindex", "i=r",
     [](const Call &call) { return call[0]; }},
    {"convert(\\.[0-9]+)?", "n=nwwww", convertAsDecorated},
    {"degrees radians frac lerp rsqrt smoothstep step nclamp cross distance "
     "length normalize faceforward reflect refract",
     "f=f|ff", callExtended},
    {"saturate", "f=f",
     [](const Call &call) {
       return floatOp(FMinNum, {floatOp(FMaxNum, {call[0], 0.0}), 1.0});
     }},
    {"uclamp", "i=iii",
     [](const Call &call) { return umin(umax(call[0], call[1]), call[2]); }},
    {"sclamp", "i=iii",
     [](const Call &call) { return smin(smax(call[0], call[1]), call[2]); }},
    {"all any", "i=n",
     [](const Call &call) {
       return call.expander.create(call.name == "all" ? VecReduceAnd
                                                      : VecReduceOr,
                                   call.type, getTruth(call[0]));
     }},
    {"isnan", "i=f",
     [](const Call &call) { return unordered(call[0], call[0]); }},
    {"isinf", "i=f",
     [](const Call &call) { return isClass(call[0], llvm::fcInf); }},
    {"sign", "i=n", getSign},
    {"fdot", "f=ff", dotProduct},
    {"sdot udot", "i=ii",
     [](const Call &call) {
       bool isSigned = call.name == "sdot";
       return isVector(call[0].getType())
                  ? dotOfIntegers(call, isSigned, isSigned)
                  : call[0] * call[1];
     }},
    {"dot4add.i8packed dot4add.u8packed", "i=iii", addPackedProducts},
    {"firstbituhigh firstbitshigh firstbitlow", "i=i", findBit},
    {"unpackhalf2x16", "f=i",
     [](const Call &call) {
       Type half = Float16Type::get(call.expander.getContext());
       return fpcast(bitcast(call[0], withLaneType(call.type, half)),
                     call.type);
     }},
};

ArrayRef<Builtin> spv::getShaderBuiltins() { return builtins; }
