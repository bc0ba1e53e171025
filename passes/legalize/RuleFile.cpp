//===- RuleFile.cpp - Rules and legality from a file ----------------------===//

#include "passes/legalize/RuleFile.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Parser/Parser.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Formula.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::gmir;

static SmallVector<StringRef, 0> &getCombineNames() {
  static SmallVector<StringRef, 0> names;
  return names;
}

void gmir::registerCombineName(StringRef name) {
  getCombineNames().push_back(name);
}

static bool isBuiltIn(StringRef name) {
  return llvm::is_contained(getCombineNames(), name) ||
         llvm::any_of(getAllRules(),
                      [&](const Rule *rule) { return rule->name == name; });
}

Type gmir::eraseFloatKinds(Type type) {
  return isa<Float16Type, Float32Type, Float64Type>(getLaneType(type))
             ? withLaneBits(type, getLaneBits(type))
             : type;
}

Terms FileRule::instantiate(Expander &expander, ArrayRef<Term> inputs,
                            bool isUntyped) const {
  auto convert = [&](Type type) {
    return isUntyped ? eraseFloatKinds(type) : type;
  };
  Block &body = FuncOp(replacement).front();
  IRMapping values;
  for (auto [argument, input] : llvm::zip_equal(body.getArguments(), inputs))
    if (!argument.use_empty())
      values.map(Value(argument),
                 Value(bitcast(input, convert(argument.getType()))));
  auto getOperands = [&](Operation *op) {
    return llvm::map_to_vector<8>(op->getOperands(), [&](Value operand) {
      return Term(expander, values.lookup(operand));
    });
  };
  for (GenericOp op : body.getOps<GenericOp>()) {
    Terms operands = getOperands(op);
    auto types = llvm::map_to_vector(op->getResultTypes(), convert);
    Terms results =
        isa<BitcastOp>(op)
            ? Terms{bitcast(operands.front(), types.front())}
            : expander.createAll(op.getOpcode(), types,
                                 llvm::to_vector_of<Value>(operands),
                                 op.getPayload(), op.getFlags());
    for (auto [own, result] : llvm::zip_equal(op->getResults(), results))
      values.map(Value(own), Value(result));
  }
  return getOperands(body.getTerminator());
}

static Results expandFileRule(const Root &op) {
  const auto &rule = static_cast<const FileRule &>(*op.action.rule);
  auto model = cast<GenericOp>(FuncOp(rule.pattern).front().front());
  Terms inputs;
  for (unsigned i = 0; i < op.getNumOperands(); ++i)
    inputs.push_back(op[i]);
  return rule.instantiate(op.expander, inputs,
                          /*isUntyped=*/op.key.types != Key::of(model).types);
}

static bool computesFloats(GenericOp op) {
  return readsFloats(op.getOpcode()) || isa<UIToFPOp, SIToFPOp>(op);
}

/// What a file says of an op holds whether or not an operand is a constant, and
/// for MIR's spelling of its floats too.
static SmallVector<Key, 4> getVariants(GenericOp example) {
  Key own = Key::of(example), untyped = own;
  for (Type &type : untyped.types)
    type = type ? eraseFloatKinds(type) : type;
  SmallVector<Key, 4> keys = {own};
  if (computesFloats(example) && untyped.types != own.types)
    keys.push_back(untyped);
  if (isa<ShlOp, LShrOp, AShrOp, FShlOp, FShrOp>(example))
    keys.emplace_back(own).hasConstant = !own.hasConstant;
  return keys;
}

LogicalResult RuleFile::state(GenericOp example, Action action) {
  if (action.kind != Action::Legal &&
      (isArtifact(example) || getInfo(example.getOpcode()).isMachineOp()))
    return emitError(example.getLoc())
           << "'" << example->getName()
           << (isArtifact(example) ? "' only moves bits" : "' is opaque")
           << ", so no rule can replace it";
  // MIR would take it for a half.
  if (action.kind == Action::Legal && computesFloats(example) &&
      llvm::any_of(Key::of(example).types, [](Type type) {
        return type && getLaneType(type).isBF16();
      }))
    return emitError(example.getLoc(),
                     "no target can select an op on bf16 as it is");
  for (const Key &key : getVariants(example)) {
    auto [entry, isNew] = actions.try_emplace(key, action);
    Action &known = entry->second;
    // A rule makes its key illegal in any case.
    if (!isNew &&
        (action.rule && known.rule ? action.rule != known.rule
                                   : action.needsRule() != known.needsRule()))
      return emitError(example.getLoc())
             << "the file has already decided " << llvm::to_string(key);
    if (action.rule)
      known = action;
  }
  examples.push_back(example);
  return success();
}

LogicalResult RuleFile::addRule(FuncOp pattern, FuncOp replacement) {
  Block &body = pattern.front();
  auto op = dyn_cast<GenericOp>(body.front());
  if (!op || op->getNextNode() != body.getTerminator() ||
      !llvm::equal(op->getOperands(), body.getArguments()) ||
      !llvm::equal(op->getResults(), body.back().getOperands()))
    return emitError(pattern.getLoc(),
                     "the pattern of a rule is one op, which reads the "
                     "arguments in order and gives the results; gmir.combines "
                     "takes any other");
  if (op.getFlags() != Flags::none ||
      (op.getPayload() && !isa<SExtInRegOp>(op)))
    return emitError(op.getLoc(),
                     "a rule serves each op of a key, which leaves out flags, "
                     "predicates and other attributes; gmir.combines takes "
                     "those");
  rules.push_back(
      {{replacement.getName(), expandFileRule}, pattern, replacement});
  return state(op, Action::rewrite(rules.back()));
}

LogicalResult RuleFile::addCombine(FuncOp pattern, FuncOp replacement) {
  // The matcher unfolds the ops into a tree, and tries both orders of some.
  constexpr unsigned maxOps = 32;
  Block &body = pattern.front();
  OperandRange results = body.back().getOperands();
  if (results.size() != 1 || isa<BlockArgument>(results.front()) ||
      results.front().getDefiningOp()->getNumOperands() == 0)
    return emitError(pattern.getLoc(), "the pattern of a combine returns one "
                                       "value, of an op with operands");
  SmallVector<Operation *> tree = {results.front().getDefiningOp()};
  for (size_t i = 0; i < tree.size() && tree.size() <= maxOps; ++i)
    for (Value operand : tree[i]->getOperands())
      if (Operation *op = operand.getDefiningOp(); op && op->getNumOperands())
        tree.push_back(op);
  if (tree.size() > maxOps || body.getNumArguments() > maxPatternVariables)
    return emitError(pattern.getLoc())
           << "the pattern of a combine has at most " << maxOps << " ops and "
           << maxPatternVariables << " arguments";
  // The matcher would not see these, but the prover would.
  constexpr StringLiteral unused =
      "the result of the pattern does not depend on this";
  for (Operation &op : body.without_terminator())
    if (op.getNumOperands() && !llvm::is_contained(tree, &op))
      return emitError(op.getLoc(), unused);
  for (BlockArgument argument : body.getArguments())
    if (argument.use_empty())
      return emitError(argument.getLoc(), unused);
  combines.push_back({{replacement.getName(), nullptr}, pattern, replacement});
  return success();
}

/// Whether `func` is one block that only computes its results.
static LogicalResult checkFormula(FuncOp func) {
  if (!func.getBody().hasOneBlock() || !isa<ReturnOp>(func.front().back()))
    return emitError(func.getLoc())
           << "'" << func.getName() << "' must be one block that returns";
  for (Operation &op : func.front().without_terminator())
    if (!isa<GenericOp>(op) || !isMemoryEffectFree(&op) ||
        isa<AddressOfOp, RepackOp>(op))
      return emitError(op.getLoc())
             << "'" << op.getName() << "' has no place in a rule, whose ops "
             << "only compute their results from their operands";
  return checkSizes(func);
}

/// Another would have no effect, and so is a mistake.
static LogicalResult checkAttributes(Operation *op, ArrayRef<StringRef> known) {
  for (NamedAttribute attribute : op->getDiscardableAttrs()) {
    StringRef name = attribute.getName();
    if (!llvm::is_contained(known, name))
      return emitError(op->getLoc())
             << "'" << name << "' means nothing here; expected "
             << llvm::join(known, " or ");
    if (name.ends_with("legal") && !isa<UnitAttr>(attribute.getValue()))
      return emitError(op->getLoc()) << name << " takes no value";
  }
  return success();
}

LogicalResult RuleFile::readFunction(FuncOp func, const SymbolTable &symbols) {
  if (failed(checkAttributes(
          func, {GMIRDialect::replacesAttrName, GMIRDialect::combinesAttrName,
                 GMIRDialect::legalAttrName, GMIRDialect::illegalAttrName})))
    return failure();
  for (auto [name, kind] :
       {std::pair(GMIRDialect::legalAttrName, Action::Legal),
        {GMIRDialect::illegalAttrName, Action::Missing}})
    for (GenericOp op : func.getOps<GenericOp>())
      if (func->hasAttr(name) && !isa<ConstantOp, FConstantOp>(op) &&
          failed(state(op, {kind})))
        return failure();
  for (StringRef name :
       {GMIRDialect::replacesAttrName, GMIRDialect::combinesAttrName}) {
    auto symbol = func->getAttrOfType<FlatSymbolRefAttr>(name);
    if (!symbol)
      continue;
    auto pattern = symbols.lookup<FuncOp>(symbol.getAttr());
    if (!pattern || pattern.getFunctionType() != func.getFunctionType())
      return emitError(func.getLoc())
             << "the file has no function " << symbol << " of this signature";
    if (isBuiltIn(func.getName()))
      return emitError(func.getLoc())
             << "a built-in rule has the name '" << func.getName() << "'";
    if (failed(checkFormula(pattern)) || failed(checkFormula(func)) ||
        failed(name == GMIRDialect::replacesAttrName
                   ? addRule(pattern, func)
                   : addCombine(pattern, func)))
      return failure();
  }
  return success();
}

LogicalResult RuleFile::read() {
  if (failed(checkAttributes(*module, {GMIRDialect::disabledAttrName})))
    return failure();
  SymbolTable symbols(*module);
  auto names =
      (*module)->getAttrOfType<ArrayAttr>(GMIRDialect::disabledAttrName);
  for (Attribute entry : names ? names.getValue() : ArrayRef<Attribute>()) {
    StringRef name = cast<StringAttr>(entry);
    if (!isBuiltIn(name))
      return emitError(module->getLoc())
             << "there is no built-in rule or combine '" << name << "'";
    disabled.insert(name);
  }
  for (Operation &op : *module) {
    auto func = dyn_cast<FuncOp>(op);
    if (!func)
      return emitError(op.getLoc(), "a file of rules holds only gmir.func");
    if (failed(readFunction(func, symbols)))
      return failure();
  }
  for (FuncOp func : module->getOps<FuncOp>())
    if (func->getDiscardableAttrs().empty() &&
        func.symbolKnownUseEmpty(*module))
      return emitError(func.getLoc())
             << "'" << func.getName()
             << "' must be a pattern, or have gmir.replaces, gmir.combines, "
                "gmir.legal or gmir.illegal";
  return success();
}

std::shared_ptr<const RuleFile> RuleFile::parse(llvm::MemoryBufferRef text,
                                                MLIRContext *context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), SMLoc());
  auto file = std::make_shared<RuleFile>();
  file->module = parseSourceFile<ModuleOp>(sources, context);
  return file->module && succeeded(file->read()) ? file : nullptr;
}

LogicalResult RuleFile::verify(llvm::MemoryBufferRef text, raw_ostream &os) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context, os);
  return success(parse(text, &context) != nullptr);
}

LogicalResult RuleFile::checkFor(const Target &target) const {
  for (GenericOp op : examples)
    for (Type type : Key::of(op).types)
      if (type && actions.at(Key::of(op)).kind == Action::Legal &&
          !target.isHoldable(type))
        return emitError(op.getLoc()) << "this op cannot be legal, because no "
                                         "register of the target holds "
                                      << type;
  return success();
}

std::optional<Action> RuleFile::findAction(const Key &key) const {
  Action action = actions.lookup(key);
  return action.kind == Action::Missing ? std::nullopt : std::optional(action);
}

bool RuleFile::allows(const Key &key, const Action &action) const {
  return action.rule ? !isDisabled(action.rule->name)
                     : action.kind != Action::Legal || !actions.contains(key);
}

const FileRule *FileRule::find(const Rule &rule) {
  return rule.expand == expandFileRule ? static_cast<const FileRule *>(&rule)
                                       : nullptr;
}
