"""ml_kernels.py CHIP: prints the kernels of machine learning that the processor has instructions for."""

import sys

CHIP = sys.argv[1]
# The op, the type of a factor, and that of the sum.
PRODUCTS = {
    "gfx90a": [("mfma 32x32x8", "vector<4xf16>", "vector<16xf32>"), ("mfma 16x16x16", "vector<4xbf16>", "vector<4xf32>"),
               ("mfma 16x16x16", "vector<4xi8>", "vector<4xi32>")],
    "gfx942": [("mfma 16x16x16", "vector<4xf16>", "vector<4xf32>"), ("mfma 32x32x8", "vector<4xbf16>", "vector<16xf32>"),
               ("mfma 16x16x32", "vector<8xi8>", "vector<4xi32>"),
               ("mfma 16x16x32", "vector<8xf8E4M3FNUZ>", "vector<4xf32>")],
    "gfx950": [("mfma 16x16x32", "vector<8xf16>", "vector<4xf32>"), ("mfma 16x16x32", "vector<8xbf16>", "vector<4xf32>"),
               ("mfma 32x32x16", "vector<8xbf16>", "vector<16xf32>"), ("mfma 16x16x64", "vector<16xi8>", "vector<4xi32>"),
               ("mfma 16x16x128", "vector<32xf8E4M3FN>", "vector<4xf32>")],
    "gfx1100": [("wmma 16x16x16", "vector<16xf16>", "vector<8xf32>"),
                ("wmma 16x16x16", "vector<16xbf16>", "vector<8xf32>"), ("wmma 16x16x16", "vector<16xi8>", "vector<8xi32>")],
    "gfx1201": [("wmma 16x16x16", "vector<8xf16>", "vector<8xf32>"), ("wmma 16x16x16", "vector<8xbf16>", "vector<8xbf16>"),
                ("wmma 16x16x16", "vector<8xi8>", "vector<8xi32>"),
                ("wmma 16x16x16", "vector<8xf8E4M3FN>", "vector<8xf32>")],
    "gfx1250": [("wmma 16x16x32", "vector<16xf16>", "vector<8xf32>"), ("wmma 16x16x32", "vector<16xbf16>", "vector<8xf32>"),
                ("wmma 16x16x64", "vector<32xf8E4M3FN>", "vector<8xf32>")],
}

PRODUCT = """
  gpu.func @product{number}(%a: memref<4096x{factor}>, %c: memref<64x{total}>, %n: index) kernel {{
    %t = gpu.thread_id x
    %c64 = arith.constant 64 : index
    %start = memref.load %c[%t] : memref<64x{total}>
    %r = scf.for %k = %t to %n step %c64 iter_args(%sum = %start) -> {total} {{
      %x = memref.load %a[%k] : memref<4096x{factor}>
      %y = memref.load %a[%t] : memref<4096x{factor}>
      %next = amdgpu.{op} %x * %y + %sum {blocks}: {factor}, {factor}, {total}
      scf.yield %next : {total}
    }}
    memref.store %r, %c[%t] : memref<64x{total}>
    gpu.return
  }}"""

SOFTMAX = """
  gpu.func @softmax_{lane}(%rows: memref<64xvector<8x{lane}>>) kernel {{
    %t = gpu.thread_id x
    %c1 = arith.constant 1 : i32
    %c32 = arith.constant 32 : i32
    %row = memref.load %rows[%t] : memref<64xvector<8x{lane}>>
    %own = vector.reduction <maxnumf>, %row : vector<8x{lane}> into {lane}
    %other, %valid = gpu.shuffle xor %own, %c1, %c32 : {lane}
    %most = arith.maximumf %own, %other : {lane}
    %all = vector.broadcast %most : {lane} to vector<8x{lane}>
    %less = arith.subf %row, %all : vector<8x{lane}>
    %e = llvm.call_intrinsic "llvm.exp"(%less) : (vector<8x{lane}>) -> vector<8x{lane}>
    %sum = vector.reduction <add>, %e : vector<8x{lane}> into {lane}
    %sums = vector.broadcast %sum : {lane} to vector<8x{lane}>
    %r = arith.divf %e, %sums : vector<8x{lane}>
    memref.store %r, %rows[%t] : memref<64xvector<8x{lane}>>
    gpu.return
  }}"""

ATOMIC = """
  gpu.func @atomic_{lane}(%sums: memref<64x{lane}>, %x: {value}, %i: i32) kernel {{
    amdgpu.raw_buffer_atomic_fadd %x -> %sums[%i] : {value} -> memref<64x{lane}>, i32
    gpu.return
  }}"""

print("module attributes {gpu.container_module} { gpu.module @m {")
for number, (op, factor, total) in enumerate(PRODUCTS[CHIP]):
    print(PRODUCT.format(number=number, op=op, factor=factor, total=total,
                         blocks="blgp = none " * op.startswith("mfma")))
for lane in ("f32", "f16", "bf16"):
    print(SOFTMAX.format(lane=lane))
for lane in {"gfx1100": ["f32"], "gfx90a": ["f32", "f16"], "gfx942": ["f32", "f16"]}.get(CHIP, ["f32", "f16", "bf16"]):
    print(ATOMIC.format(lane=lane, value=lane if lane == "f32" else f"vector<2x{lane}>"))
print("}}")
