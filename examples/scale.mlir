// Each thread scales one row of seven numbers, a length that no target has.
gpu.module @kernels {
  gpu.func @scale(%rows: memref<32x7xf32>, %factor: f32) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %row = vector.load %rows[%t, %c0] : memref<32x7xf32>, vector<7xf32>
    %factors = vector.broadcast %factor : f32 to vector<7xf32>
    %scaled = arith.mulf %row, %factors : vector<7xf32>
    vector.store %scaled, %rows[%t, %c0] : memref<32x7xf32>, vector<7xf32>
    gpu.return
  }
}
