//===- Order.cpp - Keeps few values live ----------------------------------===//

#include "passes/legalize/Legalize.h"
void mlir::gmir::orderOps(FuncOp func) {}
