#include "mlir-gisel/StockFaults.h"
void mlir::gmir::addWithGuards(llvm::Pass *pass, llvm::function_ref<void(llvm::Pass *)> add) { add(pass); }
