"""many_modules.py [NUMBER...]: prints eight gpu.modules. LLVM cannot select the kernels with these numbers."""

import sys

V = "vector<7xi48>"
for number in range(8):
    print(f"gpu.module @m{number} {{\ngpu.func @k{number}(%data: memref<64x7xi64>) kernel {{")
    print("%id = gpu.thread_id x\n%zero = arith.constant 0 : index")
    print("%wide = vector.load %data[%id, %zero] : memref<64x7xi64>, vector<7xi64>")
    print(f"%v0 = arith.trunci %wide : vector<7xi64> to {V}")
    for i in range(20):
        print(f"%s{i} = vector.shuffle %v{i}, %v0 [1, 2, 3, 4, 5, 6, {7 + (i + number) % 7}] : {V}, {V}")
        print(f"%v{i + 1} = arith.{'muli' if i % 2 else 'subi'} %v{i}, %s{i} : {V}")
    if str(number) in sys.argv[1:]:
        print('llvm.call_intrinsic "llvm.amdgcn.s.dcache.inv.vol"() : () -> ()')
    print(f"%result = arith.extui %v20 : {V} to vector<7xi64>")
    print("vector.store %result, %data[%id, %zero] : memref<64x7xi64>, vector<7xi64>\ngpu.return\n}\n}")
