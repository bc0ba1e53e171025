gpu.module @kernels {
  gpu.func @reduce(%values: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %values[%t] : memref<64xf32>
    %of_wave = gpu.subgroup_reduce add %x : (f32) -> f32
    %of_group = gpu.all_reduce add %of_wave uniform {} : (f32) -> f32
    memref.store %of_group, %values[%t] : memref<64xf32>
    gpu.return
  }
}
