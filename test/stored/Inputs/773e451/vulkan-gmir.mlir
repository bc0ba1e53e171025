module attributes {gmir.target = #gmir.target<"spirv-unknown-vulkan1.3-compute", "">} {
  gmir.global "private" external @buffer.1 <!gmir.array<0 x i32> align 4> in 11 binding [0, 1, 1]
  gmir.global "private" external @buffer <!gmir.array<0 x i32> align 4> in 11 binding [0, 0, 1]
  gmir.func @k() attributes {gmir.kernel, gmir.workgroup_size = array<i32: 1, 1, 1>} {
    %0 = gmir.address_of @buffer : !gmir.ptr<11, 64>
    %1 = gmir.constant 0 : i24
    %2 = gmir.build_vector %1, %1, %1, %1 : i24 to vector<4xi24>
    %3 = gmir.constant 0 : i8
    %4 = gmir.build_aggregate (%2, %3) : (vector<4xi24>, i8) -> !gmir.struct<vector<4xi24>, i8>
    %5 = gmir.constant 0 : i32
    %6 = gmir.implicit_def : vector<4xi24>
    %7 = gmir.constant 1 : i8
    %8 = gmir.implicit_def : !gmir.struct<vector<4xi24>, i8>
    %9 = gmir.address_of @buffer.1 : !gmir.ptr<11, 64>
    %10 = gmir.load %0 <load vector<3xi32> align 4> : !gmir.ptr<11, 64> to vector<3xi32>
    %11 = gmir.bitcast %10 : vector<3xi32> to i96
    %12 = gmir.bitcast %11 : i96 to vector<4xi24>
    %13 = gmir.insertvalue %12, %4[0] : vector<4xi24> into !gmir.struct<vector<4xi24>, i8>
    %14 = gmir.extract_vector_elt %10[%5] : vector<3xi32>, i32
    gmir.br ^bb1(%13 : !gmir.struct<vector<4xi24>, i8>)
  ^bb1(%15: !gmir.struct<vector<4xi24>, i8>):  // 2 preds: ^bb0, ^bb1
    %16 = gmir.extractvalue %15[0] : !gmir.struct<vector<4xi24>, i8> to vector<4xi24>
    %17 = gmir.extractvalue %15[1] : !gmir.struct<vector<4xi24>, i8> to i8
    %18 = gmir.shuffle_vector %16, %6 [1, 2, 3, 0] : vector<4xi24> to vector<4xi24>
    %19 = gmir.add %16, %18 : vector<4xi24>
    %20 = gmir.add %17, %7 : i8
    %21 = gmir.insertvalue %19, %8[0] : vector<4xi24> into !gmir.struct<vector<4xi24>, i8>
    %22 = gmir.insertvalue %20, %21[1] : i8 into !gmir.struct<vector<4xi24>, i8>
    %23 = gmir.zext %20 : i8 to i32
    %24 = gmir.icmp ult %23, %14 : i32
    gmir.brcond %24, ^bb1(%22 : !gmir.struct<vector<4xi24>, i8>), ^bb2
  ^bb2:  // pred: ^bb1
    %25 = gmir.bitcast %19 : vector<4xi24> to i96
    %26 = gmir.bitcast %25 : i96 to vector<3xi32>
    gmir.store %26, %9 <store vector<3xi32> align 4> : vector<3xi32>, !gmir.ptr<11, 64>
    gmir.return
  }
}

