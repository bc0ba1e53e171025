//===- Instructions.cpp - Calls that spell an instruction -----------------===//
//
// SYCL and other front ends write `__spirv_NAME` for the instruction `OpNAME`,
// `__spirv_ocl_NAME` for one of OpenCL.std, and `__spirv_BuiltInNAME` for a
// variable. What follows an underscore tells overloads apart, or spells a
// decoration.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/Storage.h"
#include "passes/spirv/Grammar.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static StringRef getInstruction(const Call &call) {
  return call.name.split('_').first;
}

static Term readSpecConstant(const Call &call) {
  std::optional<APInt> number = getConstantBits(call[0]),
                       bits = getConstantBits(call[1]);
  if (!number || !number->isIntN(wordBits) || !bits ||
      !call.features.hasLanes(call.type))
    return {};
  *bits = bits->zextOrTrunc(getSizeInBits(call.type));
  SmallVector<int64_t, 3> literals = {number->getSExtValue()};
  for (unsigned done = 0; done < bits->getBitWidth(); done += wordBits)
    literals.push_back(bits->lshr(done).zextOrTrunc(wordBits).getSExtValue());
  return call.expander
      .call({Intrinsic, "SpecConstant", Traits::pure, literals}, call.type, {})
      .front();
}

static Term construct(const Call &call) {
  uint64_t bits = 0;
  for (Term argument : call.arguments)
    bits += getSizeInBits(argument.getType());
  return call.type && bits && bits == getSizeInBits(call.type)
             ? join(call.type, call.arguments)
             : Term();
}

/// Front ends spell a vector of bools as one of bytes.
static Term toBools(const Call &call, Term bools) {
  return getNumLanes(call.type) == getNumLanes(bools.getType())
             ? call.toResult(bools)
             : Term();
}

static Term compare(const Call &call) {
  StringRef name = getInstruction(call);
  bool isUnordered = name.consume_front("FUnord");
  name.consume_front("FOrd");
  FloatPredicate predicate =
      llvm::StringSwitch<FloatPredicate>(name)
          .Case("Equal", FloatPredicate::oeq)
          .Case("GreaterThan", FloatPredicate::ogt)
          .Case("GreaterThanEqual", FloatPredicate::oge)
          .Case("LessThan", FloatPredicate::olt)
          .Case("LessThanEqual", FloatPredicate::ole)
          .Cases({"NotEqual", "LessOrGreater"}, FloatPredicate::one)
          .Case("Ordered", FloatPredicate::ord)
          .Default(FloatPredicate::uno);
  if (isUnordered)
    predicate = FloatPredicate{llvm::to_underlying(predicate) |
                               llvm::to_underlying(FloatPredicate::uno)};
  return toBools(call, fcmp(predicate, call[0], call.arguments.back()));
}

static Term classify(const Call &call) {
  StringRef name = getInstruction(call);
  return toBools(call,
                 name == "SignBitSet"
                     ? slt(call[0], 0)
                     : isClass(call[0], name == "IsInf"      ? llvm::fcInf
                                        : name == "IsFinite" ? llvm::fcFinite
                                                             : llvm::fcNormal));
}

static Term reduceBools(const Call &call) {
  return call.toResult(call.expander.create(
      getInstruction(call) == "All" ? VecReduceAnd : VecReduceOr,
      call.getBool(), getTruth(call[0])));
}

/// The pair is the result, or goes where the first argument points.
static Term computePair(const Call &call) {
  StringRef name = getInstruction(call);
  Term x = call[call.arguments.size() - 2], y = call.arguments.back(), low,
       high;
  if (name.ends_with("MulExtended")) {
    low = x * y;
    high = intOp(name.front() == 'S' ? SMulH : UMulH, x, y);
  } else {
    std::tie(low, high) =
        withOverflow(name == "IAddCarry" ? UAddO : USubO, x, y);
    high = zext(high, x.bits());
  }
  if (call.type)
    return getSizeInBits(call.type) == 2 * getSizeInBits(x.getType())
               ? join(call.type, {low, high})
               : Term();
  uint64_t size = llvm::bit_ceil(getStoredBytes(x.getType()));
  for (auto [index, part] : llvm::enumerate(std::array{low, high}))
    call.expander.createOp(Store, {},
                           {part, rules::offsetBy(call[0], index * size)},
                           getAccess(MemoryFlags::store, part.getType(),
                                     llvm::divideCeil(part.bits(), 8)));
  return {};
}

static Term access(const Call &call) {
  constexpr uint64_t isVolatile = 1, isAligned = 2;
  Type type = call.type ? call.type : call[1].getType();
  unsigned first = call.type ? 1 : 2;
  uint64_t mask = call.getNumber(first).value_or(0);
  uint64_t align = mask & isAligned ? call.getNumber(first + 1).value_or(1)
                                    : getLaneBits(type) / 8;
  MemoryAttr memory =
      getAccess(bitEnumSet(call.type ? MemoryFlags::load : MemoryFlags::store,
                           MemoryFlags::is_volatile, mask & isVolatile),
                type, align);
  if (call.type)
    return call.expander.create(Load, type, call[0], memory);
  call.expander.createOp(Store, {}, {call[1], call[0]}, memory);
  return {};
}

static Term dot(const Call &call) {
  StringRef name = getInstruction(call);
  Call own = call;
  own.arguments.truncate(
      std::min<size_t>(name.contains("AccSat") ? 3 : 2, call.arguments.size()));
  return dotOfIntegers(own, name.starts_with("S"), name.starts_with("SDot"));
}

static Term vote(const Call &call) {
  return call.ask(getInstruction(call), {call[0], getTruth(call[1])});
}

/// Only an instruction can reach into a matrix.
static Term pointIntoMatrix(const Call &call) {
  auto variable = Value(call[0]).getDefiningOp<AllocaOp>();
  auto matrix =
      variable ? dyn_cast<HandleType>(variable.getObject().getType()) : nullptr;
  return matrix && matrix.getKind().contains("CooperativeMatrix")
             ? call.forward("AccessChain", {}, matrix)
             : Term();
}

/// These become generic ops, and so take any type.
constexpr Builtin builtins[] = {
    {"SpecConstant", "n=br", readSpecConstant},
    {"SpecConstant", "i=bb", readSpecConstant},
    {"Convert([SU]ToF|FTo[SU]) SatConvert(SToU|UToS) (S|U|F)Convert", "n=n",
     convertAsInstruction},
    {"F(Ord|Unord)(Equal|NotEqual|(Less|Greater)Than(Equal)?) Ordered "
     "Unordered LessOrGreater",
     "i=f0", compare},
    {"IsNan", "i=f", compare},
    {"IsInf IsFinite IsNormal SignBitSet", "i=f", classify},
    {"All Any", "i=i", reduceBools},
    {"Select", "x=irr",
     [](const Call &call) {
       return select(getTruth(call[0]), call[1], call[2]);
     }},
    {"Dot", "f=f0", dotProduct},
    {"(S|U|SU)Dot(AccSat)?(KHR)?", "i=ii|bb", dot},
    {"BitCount", "i=r", [](const Call &call) { return intOp(Ctpop, call[0]); }},
    {"BitReverse", "i=r",
     [](const Call &call) { return intOp(BitReverse, call[0]); }},
    {"IAddCarry ISubBorrow (S|U)MulExtended", "x=i0", computePair},
    {"IAddCarry ISubBorrow (S|U)MulExtended", "v=pii", computePair},
    {"Load", "n=p|bb", access},
    {"Store", "v=pn|bb", access},
    {"GenericCastToPtr PtrCastToGeneric", "p=p|b",
     [](const Call &call) {
       return call.expander.create(AddrSpaceCast, call.type, call[0]);
     }},
    {"GenericCastToPtrExplicit", "p=p|b", castExplicitly},
    {"AtomicLoad", "n=pbb", accessAtomically},
    {"AtomicI(In|De)crement AtomicFlagTestAndSet", "i=pbb", accessAtomically},
    {"AtomicFlagClear", "v=pbb", accessAtomically},
    {"AtomicStore", "v=pbbn", accessAtomically},
    {"Atomic(Exchange|IAdd|ISub|[SU]Min|[SU]Max|And|Or|Xor|F(Add|Min|Max)EXT)",
     "n=pbbr", accessAtomically},
    {"AtomicCompareExchange(Weak)?", "n=pbbbrr", accessAtomically},
    {"Group(NonUniform)?([IF](Add|Mul)|[SUF](Min|Max)|(Bitwise|Logical)(And|Or|"
     "Xor))(KHR)?",
     "n=bbr|b", reduceAsInstruction},
    {"GroupBroadcast "
     "GroupNonUniform(Broadcast(First)?|Shuffle(Xor|Up|Down)?|Quad(Broadcast|"
     "Swap)|RotateKHR)",
     "x=br|ib", moveAsInstruction},
    {"Group(NonUniform)?(All|Any)", "i=bb", vote},
    {"GroupNonUniform(Elect|InverseBallot|BallotBitExtract)", "i=b|ib",
     [](const Call &call) {
       return call.ask(getInstruction(call),
                       llvm::to_vector_of<Arg>(call.arguments));
     }},
    {"GroupNonUniformBallot", "i=bb",
     [](const Call &call) {
       return call.emit("GroupNonUniformBallot", call.type,
                        {call[0], getTruth(call[1])});
     }},
    {"GroupNonUniformAllEqual", "i=bn",
     [](const Call &call) {
       return call.toResult(testAllEqual(call, call[0], call[1]));
     }},
    {"AccessChain UntypedAccessChainKHR", "p=pb", pointIntoMatrix},
    {"GroupWaitEvents", "v=bbp",
     [](const Call &call) {
       return call.forward("GroupWaitEvents", {},
                           call.getHandle("spirv.Event"));
     }},
};

/// The matrix that an instruction loads or stores; or null.
static HandleType findMatrix(const Call &call) {
  if (!call.name.starts_with("CooperativeMatrix") || call.arguments.size() < 2)
    return {};
  auto matrix = dyn_cast<HandleType>(call.type ? call.type : call[1].getType());
  return matrix && matrix.getTypes().size() == 1 ? matrix : nullptr;
}

/// Any other instruction takes its operands as they are.
static Term passOn(const Call &call) {
  SmallVector<Type> pointees;
  for (auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (!isa<PointerType>(argument.getType()))
      continue;
    Type pointee =
        call.parameters.empty() ? Type() : call.parameters[index].type;
    if (HandleType matrix = findMatrix(call); matrix && !pointee)
      pointee = matrix.getTypes().front();
    if (!pointee || !call.features.hasLanes(pointee))
      break;
    pointees.push_back(pointee);
  }
  return call.forward(getInstruction(call), {}, pointees);
}

static Term print(const Call &call) {
  Type byte = call.expander.getIntType(8);
  return call.features.int8 ? call.forward("CL.printf", {}, byte) : Term();
}

/// Turns `call` into one of the function of OpenCL C that does the same.
static const Builtin *findExtended(Call &call) {
  static constexpr Builtin printing = {"printf", "", print};
  constexpr StringLiteral rounded[] = {"vstore_half2_rte", "vstore_half2_rtz",
                                       "vstore_half2_rtp", "vstore_half2_rtn"};
  constexpr StringLiteral aligned[] = {"vstorea_half2_rte", "vstorea_half2_rtz",
                                       "vstorea_half2_rtp",
                                       "vstorea_half2_rtn"};
  StringRef name = call.name.split("_R").first.rtrim('_');
  if (name == "printf")
    return call.type && !call.arguments.empty() &&
                   isa<PointerType>(call[0].getType())
               ? &printing
               : nullptr;
  if (!findInstruction(("CL." + name).str()))
    return nullptr;
  call.parameters.clear();
  call.isSigned = !name.consume_front("u_");
  name.consume_front("s_");
  // The types say how many lanes there are.
  if (name.starts_with("vload") && call.arguments.size() == 3)
    call.arguments.pop_back();
  if (std::optional<uint64_t> mode = call.getNumber(3);
      name.ends_with("_r") && mode && *mode < std::size(rounded)) {
    name = (name.starts_with("vstorea") ? aligned : rounded)[*mode];
    call.arguments.pop_back();
  }
  call.name = llvm::StringSwitch<StringRef>(name)
                  .Case("fclamp", "clamp")
                  .Case("fmax_common", "max")
                  .Case("fmin_common", "min")
                  .Case("vloadn", "vload2")
                  .Case("vstoren", "vstore2")
                  .Case("vload_halfn", "vload_half2")
                  .Case("vloada_halfn", "vloada_half2")
                  .Case("vstore_halfn", "vstore_half2")
                  .Case("vstorea_halfn", "vstorea_half2")
                  .Default(name);
  return findBuiltin(getOpenCLBuiltins(), call.name, call);
}

const Builtin *spv::findInstructionBuiltin(Call &call) {
  static constexpr Builtin variable = {"", "", readVariable},
                           composite = {"", "", construct},
                           plain = {"", "", passOn};
  if (call.name.consume_front("ocl_"))
    return call.features.isShader ? nullptr : findExtended(call);
  if (call.name.consume_front("BuiltIn"))
    return findEnumerant("BuiltIn", call.name) && call.type &&
                   call.arguments.size() <= 1
               ? &variable
               : nullptr;
  auto [name, axis] = call.name.split('_');
  if (size_t index = StringRef("xyz").find(axis);
      axis.size() == 1 && index != StringRef::npos && call.type &&
      call.arguments.empty() && findEnumerant("BuiltIn", name)) {
    call.name = name;
    call.arguments.push_back(call.word(static_cast<int64_t>(index)));
    return &variable;
  }
  if (name == "SampledImage" && !isa_and_present<HandleType>(call.type))
    return nullptr;
  if (name == "SpecConstantComposite" ||
      (name == "CompositeConstruct" && !isa_and_present<HandleType>(call.type)))
    return call.type ? &composite : nullptr;
  // The name of an instruction says all about signs.
  Call untyped = call;
  untyped.parameters.clear();
  if (const Builtin *builtin = findBuiltin(builtins, name, untyped))
    return builtin;
  const InstructionInfo *info = findInstruction(name);
  return info && info->hasResult == (call.type != nullptr) && info->isCallable
             ? &plain
             : nullptr;
}
