//===- Formula.cpp - Ops as functions and operators -----------------------===//

#include "passes/legalize/Formula.h"

using namespace mlir;
using namespace mlir::gmir;

Term Arg::getTerm() const {
  const Term *term = std::get_if<Term>(&content);
  return term ? *term : Term();
}

Term Arg::as(Expander &expander, Type type) const {
  if (const auto *term = std::get_if<Term>(&content))
    return bitcast(*term, type);
  if (const auto *number = std::get_if<int64_t>(&content))
    return expander.constant(type, *number);
  if (const auto *number = std::get_if<double>(&content))
    return expander.fconstant(type, *number);
  return expander.constant(type, *std::get_if<APInt>(&content));
}

//===----------------------------------------------------------------------===//
// Moving bits
//===----------------------------------------------------------------------===//

Term gmir::bitcast(Term x, Type type) {
  return x.getExpander().getPart(
      x, {type, 0, static_cast<unsigned>(getSizeInBits(type))});
}

static Type getIntTypeOf(Term x) {
  Type type = x.getType();
  return isa<IntegerType>(getLaneType(type)) ? type
                                             : withLaneBits(type, x.bits());
}

Term gmir::asInt(Term x) { return bitcast(x, getIntTypeOf(x)); }

Term gmir::asFloat(Term x) {
  return bitcast(x, x.getExpander().getFloatType(x.getType()));
}

/// Builds each lane of the result from `runs` of the same lane of `sources`.
static Term repackLanes(ArrayRef<Term> sources, ArrayRef<Run> runs) {
  Type shape = sources.front().getType();
  unsigned bits = 0;
  for (const Run &run : runs)
    bits += run.length;
  Runs all;
  for (unsigned lane = 0; lane < getNumLanes(shape); ++lane)
    for (Run run : runs) {
      if (lane && run.readsOperand())
        run.offset += lane * sources[run.source].bits();
      all.push_back(run);
    }
  return sources.front().getExpander().repack(withLaneBits(shape, bits),
                                              SmallVector<Value>(sources), all);
}

Term gmir::field(Term x, unsigned offset, unsigned length) {
  if (isa<VectorType>(x.getType()))
    return length == x.bits() ? asInt(x)
                              : repackLanes(x, Run{0, offset, length});
  Expander &expander = x.getExpander();
  return expander.getPart(x, {expander.getIntType(length), offset, length});
}

static Term fillUp(Term x, unsigned bits, int32_t filler) {
  unsigned from = x.bits();
  if (bits <= from)
    return field(x, 0, bits);
  if (std::optional<APInt> known = getConstantBits(x))
    return x.getExpander().constant(x.getExpander().getIntType(bits),
                                    filler == Run::zero ? known->zext(bits)
                                                        : known->sext(bits));
  return repackLanes(x, {{0, 0, from}, {filler, 0, bits - from}});
}

Term gmir::anyext(Term x, unsigned bits) { return fillUp(x, bits, Run::undef); }
Term gmir::zext(Term x, unsigned bits) { return fillUp(x, bits, Run::zero); }

Term gmir::sext(Term x, unsigned bits) {
  if (bits <= x.bits() || getConstantBits(x))
    return anyext(x, bits);
  x = asInt(x);
  Expander &expander = x.getExpander();
  Type type = withLaneBits(x.getType(), bits);
  if (expander.getTarget().isLegal({Opcode::SExt, {type, x.getType()}}))
    return expander.create(Opcode::SExt, type, x);

  // Only ops on words, so that the rules for all other widths can use this.
  unsigned wordSize = expander.getWordBits();
  Terms words = split(x);
  Term top = words.back();
  Type word = withLaneBits(type, wordSize);
  if (top.bits() == 1)
    words.back() = select(top, expander.constant(word, -1), 0);
  else if (top.bits() < wordSize)
    words.back() =
        expander.create(Opcode::SExtInReg, word, anyext(top, wordSize),
                        expander.getImmediate(top.bits()));
  if (size_t total = llvm::divideCeil(bits, wordSize); total > words.size()) {
    Term signs = top.bits() == 1 ? words.back() : signMask(words.back());
    words.resize(total, signs);
  }
  return trunc(concat(words), bits);
}

Terms gmir::split(Term x, unsigned bits) {
  Terms fields;
  for (unsigned offset = 0, total = x.bits(); offset < total; offset += bits)
    fields.push_back(field(x, offset, std::min(bits, total - offset)));
  return fields;
}

Term gmir::concat(ArrayRef<Term> fields) {
  if (fields.size() == 1)
    return asInt(fields.front());
  Runs runs;
  for (auto [index, term] : llvm::enumerate(fields))
    runs.push_back({static_cast<int32_t>(index), 0, term.bits()});
  return repackLanes(fields, runs);
}

Term gmir::appendZeros(Term x, unsigned count) {
  return repackLanes(x, {{Run::zero, 0, count}, {0, 0, x.bits()}});
}

Term gmir::getLanes(Term vector, unsigned first, unsigned count) {
  Type type = getLanesOf(getLaneType(vector.getType()), count);
  unsigned bits = vector.bits();
  return vector.getExpander().getPart(vector,
                                      {type, first * bits, count * bits});
}

Term gmir::join(Type type, ArrayRef<Term> parts) {
  Runs runs;
  for (auto [index, part] : llvm::enumerate(parts))
    runs.push_back({static_cast<int32_t>(index), 0,
                    static_cast<uint32_t>(getSizeInBits(part.getType()))});
  return parts.front().getExpander().repack(type, SmallVector<Value, 16>(parts),
                                            runs);
}

Term gmir::splat(Term x, Type like) {
  unsigned length = getVectorLength(like);
  if (!length || isa<VectorType>(x.getType()))
    return x;
  return join(VectorType::get(length, x.getType()), Terms(length, x));
}

Term gmir::select(Term condition, const Arg &ifTrue, const Arg &ifFalse) {
  Term like = ifTrue.getTermOr(ifFalse);
  return like.getExpander().create(
      Opcode::Select, like.getType(),
      {condition, ifTrue.as(like), ifFalse.as(like)});
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

Term gmir::intOp(Opcode opcode, Term x) {
  x = asInt(x);
  return x.getExpander().create(opcode, x.getType(), x);
}

Term gmir::intOp(Opcode opcode, const Arg &x, const Arg &y) {
  Expander &expander = x.getTermOr(y).getExpander();
  Type type = getIntTypeOf(x.getTermOr(y));
  return expander.create(opcode, type,
                         {x.as(expander, type), y.as(expander, type)});
}

/// The shape of `x`, with lanes that can count its bits.
static Type getCountType(Term x) {
  return withLaneBits(x.getType(),
                      x.getExpander().getTarget().getCountBits(x.bits()));
}

Term gmir::shift(Opcode opcode, Term x, const Arg &amount) {
  x = asInt(x);
  Term by = amount.getTerm();
  if (!by)
    by = amount.as(x.getExpander(),
                   x.bits() == 16 ? x.getType() : getCountType(x));
  if (std::optional<APInt> known = getConstantBits(by);
      known && known->isZero())
    return x;
  return x.getExpander().create(opcode, x.getType(), {x, by});
}

Term gmir::count(Opcode opcode, Term x) {
  return x.getExpander().create(opcode, getCountType(x), asInt(x));
}

Term gmir::icmp(IntPredicate predicate, const Arg &x, const Arg &y) {
  Expander &expander = x.getTermOr(y).getExpander();
  Type type = getIntTypeOf(x.getTermOr(y));
  return expander.create(
      Opcode::ICmp, getBoolsLike(type),
      {x.as(expander, type), y.as(expander, type)},
      expander.getTarget().getAttributes().get<IntPredicateAttr>(predicate));
}

std::pair<Term, Term> gmir::withOverflow(Opcode opcode, Term x, Term y,
                                         Term carry) {
  SmallVector<Value, 3> operands = {x, y};
  if (carry)
    operands.push_back(carry);
  Terms results = x.getExpander().createAll(
      opcode, {x.getType(), getBoolsLike(x.getType())}, operands);
  return {results[0], results[1]};
}

Term gmir::signMask(Term x) { return ashr(x, x.bits() - 1); }

Term gmir::advance(Term base, Term offset, Flags flags) {
  return base.getExpander().create(Opcode::PtrAdd, base.getType(),
                                   {base, offset}, {}, flags);
}

Term gmir::advance(Term base, const APInt &offset, Flags flags) {
  Type type = withLaneBits(base.getType(), offset.getBitWidth());
  return advance(base, base.getExpander().constant(type, offset), flags);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

Term gmir::floatOp(Opcode opcode, ArrayRef<Arg> operands, Flags flags) {
  Term like = asFloat(operands.front().getTermOr(operands.back()));
  SmallVector<Value, 3> values;
  for (const Arg &operand : operands)
    values.push_back(operand.as(like));
  return like.getExpander().create(opcode, like.getType(), values, {}, flags);
}

Term gmir::fcmp(FloatPredicate predicate, const Arg &x, const Arg &y) {
  Term like = asFloat(x.getTermOr(y));
  return like.getExpander().create(
      Opcode::FCmp, getBoolsLike(like.getType()), {x.as(like), y.as(like)},
      FloatPredicateAttr::get(like.getContext(), predicate));
}

static Type getFloatsLike(Term x, unsigned bits) {
  return x.getExpander().getFloatType(withLaneBits(x.getType(), bits));
}

Term gmir::fpcast(Term x, unsigned bits) {
  return fpcast(x, getFloatsLike(x, bits));
}

Term gmir::fpcast(Term x, Type type) {
  unsigned bits = getLaneBits(type);
  if (bits == x.bits())
    return x;
  return x.getExpander().create(
      bits > x.bits() ? Opcode::FPExt : Opcode::FPTrunc, type, asFloat(x));
}

Term gmir::intToFloat(Term x, unsigned bits, bool isSigned) {
  return x.getExpander().create(isSigned ? Opcode::SIToFP : Opcode::UIToFP,
                                getFloatsLike(x, bits), x);
}

Term gmir::floatToInt(Term x, unsigned bits, bool isSigned) {
  return x.getExpander().create(isSigned ? Opcode::FPToSI : Opcode::FPToUI,
                                withLaneBits(x.getType(), bits), asFloat(x));
}

Term gmir::ldexp(Term x, const Arg &exponent) {
  x = asFloat(x);
  Term power = exponent.getTerm();
  if (!power)
    power = exponent.as(
        x.getExpander(),
        withLaneBits(x.getType(),
                     x.getExpander().getTarget().getExponentBits()));
  return x.getExpander().create(Opcode::FLdexp, x.getType(), {x, power});
}

Term gmir::isClass(Term x, llvm::FPClassTest classes) {
  Expander &expander = x.getExpander();
  return expander.create(Opcode::IsFPClass, getBoolsLike(x.getType()),
                         asFloat(x), expander.getImmediate(classes));
}

Term gmir::selectNumber(Term condition, double ifTrue, double ifFalse,
                        Term like) {
  return select(condition, Arg(ifTrue).as(asFloat(like)), ifFalse);
}
