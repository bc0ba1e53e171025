"""ml_kernels.py CHIP: prints the kernels of machine learning that the processor has instructions for."""

import sys

CHIP = sys.argv[1]
# The shape, the lanes of a factor, and those of the sum.
PRODUCTS = {
    "gfx90a": ["32x32x8 4xf16 16xf32", "16x16x16 4xbf16 4xf32", "16x16x16 4xi8 4xi32"],
    "gfx942": ["16x16x16 4xf16 4xf32", "32x32x8 4xbf16 16xf32", "16x16x32 8xi8 4xi32", "16x16x32 8xf8E4M3FNUZ 4xf32"],
    "gfx950": ["16x16x32 8xf16 4xf32", "16x16x32 8xbf16 4xf32", "32x32x16 8xbf16 16xf32", "16x16x64 16xi8 4xi32",
               "16x16x128 32xf8E4M3FN 4xf32"],
    "gfx1100": ["16x16x16 16xf16 8xf32", "16x16x16 16xbf16 8xf32", "16x16x16 16xi8 8xi32"],
    "gfx1201": ["16x16x16 8xf16 8xf32", "16x16x16 8xbf16 8xbf16", "16x16x16 8xi8 8xi32", "16x16x16 8xf8E4M3FN 8xf32"],
    "gfx1250": ["16x16x32 16xf16 8xf32", "16x16x32 16xbf16 8xf32", "16x16x64 32xf8E4M3FN 8xf32"],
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
op, blocks = ("mfma", "blgp = none ") if CHIP.startswith("gfx9") else ("wmma", "")
for number, (shape, factor, total) in enumerate(map(str.split, PRODUCTS[CHIP])):
    print(PRODUCT.format(number=number, op=f"{op} {shape}", factor=f"vector<{factor}>", total=f"vector<{total}>",
                         blocks=blocks))
for lane in ("f32", "f16", "bf16"):
    print(SOFTMAX.format(lane=lane))
for lane in {"gfx1100": ["f32"], "gfx90a": ["f32", "f16"], "gfx942": ["f32", "f16"]}.get(CHIP, ["f32", "f16", "bf16"]):
    print(ATOMIC.format(lane=lane, value=lane if lane == "f32" else f"vector<2x{lane}>"))
print("}}")
