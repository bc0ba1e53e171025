module attributes {gmir.target = #gmir.target<"spirv64", "">} {
  gmir.func @k(%arg0: !gmir.ptr<1, 64>, %arg1: !gmir.ptr<1, 64>) attributes {gmir.kernel} {
    %0 = gmir.constant 0 : i24
    %1 = gmir.build_vector %0, %0, %0, %0 : i24 to vector<4xi24>
    %2 = gmir.constant 0 : i8
    %3 = gmir.build_aggregate (%1, %2) : (vector<4xi24>, i8) -> !gmir.struct<vector<4xi24>, i8>
    %4 = gmir.constant 0 : i32
    %5 = gmir.implicit_def : vector<4xi24>
    %6 = gmir.constant 1 : i8
    %7 = gmir.implicit_def : !gmir.struct<vector<4xi24>, i8>
    %8 = gmir.load %arg0 <load vector<3xi32> align 4> : !gmir.ptr<1, 64> to vector<3xi32>
    %9 = gmir.bitcast %8 : vector<3xi32> to i96
    %10 = gmir.bitcast %9 : i96 to vector<4xi24>
    %11 = gmir.insertvalue %10, %3[0] : vector<4xi24> into !gmir.struct<vector<4xi24>, i8>
    %12 = gmir.extract_vector_elt %8[%4] : vector<3xi32>, i32
    gmir.br ^bb1(%11 : !gmir.struct<vector<4xi24>, i8>)
  ^bb1(%13: !gmir.struct<vector<4xi24>, i8>):  // 2 preds: ^bb0, ^bb1
    %14 = gmir.extractvalue %13[0] : !gmir.struct<vector<4xi24>, i8> to vector<4xi24>
    %15 = gmir.extractvalue %13[1] : !gmir.struct<vector<4xi24>, i8> to i8
    %16 = gmir.shuffle_vector %14, %5 [1, 2, 3, 0] : vector<4xi24> to vector<4xi24>
    %17 = gmir.add %14, %16 : vector<4xi24>
    %18 = gmir.add %15, %6 : i8
    %19 = gmir.insertvalue %17, %7[0] : vector<4xi24> into !gmir.struct<vector<4xi24>, i8>
    %20 = gmir.insertvalue %18, %19[1] : i8 into !gmir.struct<vector<4xi24>, i8>
    %21 = gmir.zext %18 : i8 to i32
    %22 = gmir.icmp ult %21, %12 : i32
    gmir.brcond %22, ^bb1(%20 : !gmir.struct<vector<4xi24>, i8>), ^bb2
  ^bb2:  // pred: ^bb1
    %23 = gmir.bitcast %17 : vector<4xi24> to i96
    %24 = gmir.bitcast %23 : i96 to vector<3xi32>
    gmir.store %24, %arg1 <store vector<3xi32> align 4> : vector<3xi32>, !gmir.ptr<1, 64>
    gmir.return
  }
}

