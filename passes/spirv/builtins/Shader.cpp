//===- Shader.cpp - The llvm.spv intrinsics -------------------------------===//

#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static Term readVariable(const Call &call) {
  StringRef variable =
      llvm::StringSwitch<StringRef>(call.name)
          .Case("thread.id", "GlobalInvocationId")
          .Case("group.id", "WorkgroupId")
          .Case("thread.id.in.group", "LocalInvocationId")
          .Case("flattened.thread.id.in.group", "LocalInvocationIndex")
          .Case("num.workgroups", "NumWorkgroups")
          .Case("workgroup.size", "WorkgroupSize")
          .Case("global.size", "GlobalSize")
          .Case("global.offset", "GlobalOffset");
  if (call.features.isShader &&
      (variable.ends_with("Size") || variable == "GlobalOffset"))
    return {};
  return call.read(variable);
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

static Term getTruth(Term x) {
  if (x.bits() == 1)
    return x;
  return isIntLike(x.getType()) ? ne(x, 0) : fcmp(FloatPredicate::une, x, 0.0);
}

static Term getSign(const Call &call) {
  Term x = call[0];
  bool isInteger = isIntLike(x.getType());
  Term isPositive = isInteger ? slt(0, x) : ogt(x, 0.0);
  return select(isInteger ? slt(x, 0) : olt(x, 0.0), -1,
                zext(isPositive, getLaneBits(call.type)));
}

static Term addPackedProducts(const Call &call) {
  Type bytes = VectorType::get(4, call.expander.getIntType(8));
  auto unpack = [&](Term word) {
    return extend(bitcast(word, bytes), wordBits, call.name.contains("i8"));
  };
  return call[0] + call.expander.create(VecReduceAdd, call.type,
                                        unpack(call[1]) * unpack(call[2]));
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
    {"thread.id group.id thread.id.in.group num.workgroups workgroup.size "
     "global.size global.offset",
     "i=i", readVariable},
    {"flattened.thread.id.in.group", "i=", readVariable},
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
       return call.expander.create(VecReduceAdd, call.type, call[0] * call[1]);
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
