// Kernels for all three targets. check_kernels.py holds what each should give.
!shared = memref<8xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  memref.global "private" constant @table : memref<4xi32> = dense<[3, 1, 4, 15]>

  func.func private @triple(%x: i32) -> i32 {
    %three = arith.constant 3 : i32
    %y = arith.muli %x, %three : i32
    return %y : i32
  }

  func.func private @sum(%values: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %n = memref.dim %values, %c0 : memref<?xi32>
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
      %x = memref.load %values[%i] : memref<?xi32>
      %next = arith.addi %sum, %x : i32
      scf.yield %next : i32
    }
    return %total : i32
  }

  // Helpers, a constant table, private memory, a copy and a choice of memrefs.
  gpu.func @helpers(%in: memref<4xi32>, %out: memref<8xi32>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %t = gpu.thread_id x
    %table = memref.get_global @table : memref<4xi32>
    %own = memref.alloca() : memref<4xi32>
    memref.copy %in, %own : memref<4xi32> to memref<4xi32>
    %i = arith.remui %t, %c4 : index
    %x = memref.load %table[%i] : memref<4xi32>
    %y = func.call @triple(%x) : (i32) -> i32
    memref.store %y, %own[%i] : memref<4xi32>
    %early = arith.cmpi ult, %t, %c2 : index
    %chosen = scf.if %early -> memref<4xi32> {
      memref.store %x, %own[%c2] : memref<4xi32>
      scf.yield %in : memref<4xi32>
    } else {
      scf.yield %own : memref<4xi32>
    }
    %any = memref.cast %chosen : memref<4xi32> to memref<?xi32>
    %total = func.call @sum(%any) : (memref<?xi32>) -> i32
    memref.store %total, %out[%t] : memref<8xi32>
    gpu.return
  }

  // Two kinds of workgroup memory, all indices and sizes, and an atomic.
  gpu.func @groups(%in: memref<24xi32, 1>, %out: memref<24xi32, 1>, %count: memref<i32, 1>)
      workgroup(%first: !shared) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %second = memref.alloc() : !shared
    %t = gpu.thread_id x
    %size = gpu.block_dim x
    %block = gpu.block_id x
    %blocks = gpu.grid_dim x
    %id = gpu.global_id x
    %x = memref.load %in[%id] : memref<24xi32, 1>
    memref.store %x, %first[%t] : !shared
    %place = affine.apply affine_map<()[b, n] -> (b * 100 + n * 1000)>()[%block, %blocks]
    %tag = arith.index_cast %place : index to i32
    memref.store %tag, %second[%t] : !shared
    gpu.barrier
    %mirror = affine.apply affine_map<(t)[n] -> (n - 1 - t)>(%t)[%size]
    %y = memref.load %first[%mirror] : !shared
    %z = memref.load %second[%mirror] : !shared
    %sum = arith.addi %y, %z : i32
    memref.store %sum, %out[%id] : memref<24xi32, 1>
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32, 1>) -> i32
    memref.dealloc %second : !shared
    gpu.return
  }

  // Dynamic sizes, a strided view, scalars, and a tile that hangs over the edge.
  gpu.func @dynamic(%in: memref<?x?xf32>, %out: memref<?xf32, strided<[?], offset: ?>>, %flag: i8, %scale: f32)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c1 = arith.constant 1 : index
    %pad = arith.constant 100.0 : f32
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    %tile = vector.transfer_read %in[%t, %t], %pad : memref<?x?xf32>, vector<2x3xf32>
    %sum = vector.multi_reduction <add>, %tile, %zero [0, 1] : vector<2x3xf32> to f32
    %columns = memref.dim %in, %c1 : memref<?x?xf32>
    %row = memref.subview %in[%t, 0] [1, %columns] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %x = memref.load %row[%c1] : memref<?xf32, strided<[1], offset: ?>>
    %bias = arith.sitofp %flag : i8 to f32
    %scaled = math.fma %x, %scale, %bias : f32
    %result = arith.addf %sum, %scaled : f32
    memref.store %result, %out[%t] : memref<?xf32, strided<[?], offset: ?>>
    gpu.return
  }

  // A matrix product on vectors of two dimensions.
  gpu.func @product(%a: memref<3x5xi16>, %b: memref<5x2xi16>, %out: memref<2x3xi16>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %zero = arith.constant dense<0> : vector<3x2xi16>
    %x = vector.load %a[%c0, %c0] : memref<3x5xi16>, vector<3x5xi16>
    %y = vector.load %b[%c0, %c0] : memref<5x2xi16>, vector<5x2xi16>
    %z = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                                           affine_map<(i, j, k) -> (i, j)>],
                          iterator_types = ["parallel", "parallel", "reduction"]}
        %x, %y, %zero : vector<3x5xi16>, vector<5x2xi16> into vector<3x2xi16>
    %turned = vector.transpose %z, [1, 0] : vector<3x2xi16> to vector<2x3xi16>
    vector.store %turned, %out[%c0, %c0] : memref<2x3xi16>, vector<2x3xi16>
    gpu.return
  }

  // Masked accesses of five lanes, a gather, and a width that no target has.
  gpu.func @masks(%in: memref<20xi32>, %out: memref<20xi32>) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c5 = arith.constant 5 : index
    %other = arith.constant dense<-7> : vector<5xi32>
    %indices = arith.constant dense<[19, 0, 7, 3, 11]> : vector<5xi32>
    %t = gpu.thread_id x
    %start = arith.muli %t, %c5 : index
    %short = vector.create_mask %t : vector<5xi1>
    %left = arith.subi %c5, %t : index
    %long = vector.create_mask %left : vector<5xi1>
    %x = vector.maskedload %in[%start], %short, %other : memref<20xi32>, vector<5xi1>, vector<5xi32> into vector<5xi32>
    %y = vector.gather %in[%c0] [%indices], %long, %other
        : memref<20xi32>, vector<5xi32>, vector<5xi1>, vector<5xi32> into vector<5xi32>
    %x24 = arith.trunci %x : vector<5xi32> to vector<5xi24>
    %y24 = arith.trunci %y : vector<5xi32> to vector<5xi24>
    %z24 = arith.floordivsi %x24, %y24 : vector<5xi24>
    %z = arith.extsi %z24 : vector<5xi24> to vector<5xi32>
    vector.mask %long { vector.transfer_write %z, %out[%start] {in_bounds = [true]} : vector<5xi32>, memref<20xi32> }
        : vector<5xi1>
    gpu.return
  }

  // Packed accesses, a scatter, a masked reduction and an alloca in a loop.
  gpu.func @packed(%in: memref<8xf32>, %out: memref<12xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c11 = arith.constant 11 : index
    %other = arith.constant dense<-1.0> : vector<5xf32>
    %places = arith.constant dense<[4, 3, 2, 1, 0]> : vector<5xi32>
    %x = vector.load %in[%c0] : memref<8xf32>, vector<5xf32>
    %mask = math.isinf %x : vector<5xf32>
    %spread = vector.expandload %in[%c5], %mask, %other : memref<8xf32>, vector<5xi1>, vector<5xf32> into vector<5xf32>
    vector.compressstore %out[%c1], %mask, %spread : memref<12xf32>, vector<5xi1>, vector<5xf32>
    vector.scatter %out[%c5] [%places], %mask, %spread : memref<12xf32>, vector<5xi32>, vector<5xi1>, vector<5xf32>
    %sum = vector.mask %mask { vector.reduction <add>, %spread : vector<5xf32> into f32 } : vector<5xi1> -> f32
    %total = scf.for %i = %c0 to %c5 step %c1 iter_args(%so_far = %sum) -> f32 {
      %own = memref.alloca() : memref<5xf32>
      vector.store %spread, %own[%c0] : memref<5xf32>, vector<5xf32>
      %lane = memref.load %own[%i] : memref<5xf32>
      %next = arith.addf %so_far, %lane : f32
      scf.yield %next : f32
    }
    memref.store %total, %out[%c11] : memref<12xf32>
    gpu.return
  }

  // Functions with and without an LLVM intrinsic.
  gpu.func @maths(%in: memref<3xf32>, %out: memref<10x3xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %x = vector.load %in[%c0] : memref<3xf32>, vector<3xf32>
    %0 = math.tanh %x : vector<3xf32>
    %1 = math.erf %x : vector<3xf32>
    %2 = math.cbrt %x : vector<3xf32>
    %3 = math.expm1 %x : vector<3xf32>
    %4 = math.log1p %x : vector<3xf32>
    %5 = math.rsqrt %x : vector<3xf32>
    %6 = math.powf %x, %x : vector<3xf32>
    %7 = math.sin %x : vector<3xf32>
    %8 = math.atan2 %x, %5 : vector<3xf32>
    %9 = math.erfc %x : vector<3xf32>
    %none = ub.poison : vector<10x3xf32>
    %r0 = vector.insert %0, %none[0] : vector<3xf32> into vector<10x3xf32>
    %r1 = vector.insert %1, %r0[1] : vector<3xf32> into vector<10x3xf32>
    %r2 = vector.insert %2, %r1[2] : vector<3xf32> into vector<10x3xf32>
    %r3 = vector.insert %3, %r2[3] : vector<3xf32> into vector<10x3xf32>
    %r4 = vector.insert %4, %r3[4] : vector<3xf32> into vector<10x3xf32>
    %r5 = vector.insert %5, %r4[5] : vector<3xf32> into vector<10x3xf32>
    %r6 = vector.insert %6, %r5[6] : vector<3xf32> into vector<10x3xf32>
    %r7 = vector.insert %7, %r6[7] : vector<3xf32> into vector<10x3xf32>
    %r8 = vector.insert %8, %r7[8] : vector<3xf32> into vector<10x3xf32>
    %r9 = vector.insert %9, %r8[9] : vector<3xf32> into vector<10x3xf32>
    vector.transfer_write %r9, %out[%c0, %c0] : vector<10x3xf32>, memref<10x3xf32>
    gpu.return
  }
}
