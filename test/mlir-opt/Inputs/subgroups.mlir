module attributes {gpu.container_module} {
  gpu.module @kernels {
    // Each subgroup takes whole rows of 64, whatever its size.
    gpu.func @softmax(%rows: memref<8x64xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c8 = arith.constant 8 : index
      %c64 = arith.constant 64 : index
      %zero = arith.constant 0.0 : f32
      %lowest = arith.constant 0xFF800000 : f32
      %lane = gpu.lane_id
      %size = gpu.subgroup_size : index
      %group = gpu.subgroup_id : index
      %groups = gpu.num_subgroups : index
      scf.for %row = %group to %c8 step %groups {
        %ownMax = scf.for %i = %lane to %c64 step %size iter_args(%so_far = %lowest) -> f32 {
          %x = memref.load %rows[%row, %i] : memref<8x64xf32>
          %larger = arith.maximumf %so_far, %x : f32
          scf.yield %larger : f32
        }
        %max = gpu.subgroup_reduce maximumf %ownMax uniform : (f32) -> f32
        %ownSum = scf.for %i = %lane to %c64 step %size iter_args(%so_far = %zero) -> f32 {
          %x = memref.load %rows[%row, %i] : memref<8x64xf32>
          %shifted = arith.subf %x, %max : f32
          %power = math.exp %shifted : f32
          memref.store %power, %rows[%row, %i] : memref<8x64xf32>
          %sum = arith.addf %so_far, %power : f32
          scf.yield %sum : f32
        }
        %total = gpu.subgroup_reduce add %ownSum uniform : (f32) -> f32
        scf.for %i = %lane to %c64 step %size {
          %power = memref.load %rows[%row, %i] : memref<8x64xf32>
          %share = arith.divf %power, %total : f32
          memref.store %share, %rows[%row, %i] : memref<8x64xf32>
        }
      }
      gpu.return
    }

    gpu.func @exchanges(%in: memref<32xi32>, %out: memref<3x32xi32>) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %one = arith.constant 1 : i32
      %width = arith.constant 32 : i32
      %t = gpu.thread_id x
      %x = memref.load %in[%t] : memref<32xi32>
      %neighbour, %valid = gpu.shuffle xor %x, %one, %width : i32
      memref.store %neighbour, %out[%c0, %t] : memref<3x32xi32>
      %all = gpu.all_reduce add %x uniform {} : (i32) -> i32
      memref.store %all, %out[%c1, %t] : memref<3x32xi32>
      %odd = arith.trunci %x : i32 to i24
      %lanes = vector.broadcast %odd : i24 to vector<5xi24>
      %least = gpu.subgroup_reduce minsi %lanes uniform : (vector<5xi24>) -> vector<5xi24>
      %last = vector.extract %least[4] : i24 from vector<5xi24>
      %wide = arith.extsi %last : i24 to i32
      %lowest = gpu.all_reduce minsi %wide uniform {} : (i32) -> i32
      memref.store %lowest, %out[%c2, %t] : memref<3x32xi32>
      gpu.return
    }
  }
}
