module attributes {gmir.target = #gmir.target<"spirv64", "">} {
  gmir.func @k(%arg0: !gmir.ptr<1, 64>, %arg1: !gmir.ptr<1, 64>) attributes {gmir.kernel} {
    %0 = gmir.constant 0 : i32
    %1 = gmir.constant 1 : i8
    %2 = gmir.load %arg0 <load vector<3xi32> align 4> : !gmir.ptr<1, 64> to vector<3xi32>
    %3 = gmir.extract_vector_elt %2[%0] : vector<3xi32>, i32
    %4 = gmir.shuffle_vector %2, %2 [0, 0, 1, 2] : vector<3xi32> to vector<4xi32>
    %5 = gmir.constant 24 : i32
    %6 = gmir.constant 16 : i32
    %7 = gmir.constant 8 : i32
    %8 = gmir.build_vector %0, %5, %6, %7 : i32 to vector<4xi32>
    %9 = gmir.lshr %4, %8 : vector<4xi32>, vector<4xi32>
    %10 = gmir.shuffle_vector %2, %2 [-1, 1, 2, -1] : vector<3xi32> to vector<4xi32>
    %11 = gmir.build_vector %0, %7, %6, %0 : i32 to vector<4xi32>
    %12 = gmir.shl %10, %11 : vector<4xi32>, vector<4xi32>
    %13 = gmir.constant 16776960 : i32
    %14 = gmir.constant 16711680 : i32
    %15 = gmir.build_vector %0, %13, %14, %0 : i32 to vector<4xi32>
    %16 = gmir.and %12, %15 : vector<4xi32>
    %17 = gmir.or %9, %16 : vector<4xi32>
    %18 = gmir.constant 0 : i8
    gmir.br ^bb1(%17, %18 : vector<4xi32>, i8)
  ^bb1(%19: vector<4xi32>, %20: i8):  // 2 preds: ^bb0, ^bb1
    %21 = gmir.shuffle_vector %19, %19 [1, 2, 3, 0] : vector<4xi32> to vector<4xi32>
    %22 = gmir.add %19, %21 : vector<4xi32>
    %23 = gmir.add %20, %1 : i8
    %24 = gmir.zext %23 : i8 to i32
    %25 = gmir.icmp ult %24, %3 : i32
    gmir.brcond %25, ^bb1(%22, %23 : vector<4xi32>, i8), ^bb2
  ^bb2:  // pred: ^bb1
    %26 = gmir.shuffle_vector %22, %22 [0, 1, 2] : vector<4xi32> to vector<3xi32>
    %27 = gmir.build_vector %0, %7, %6 : i32 to vector<3xi32>
    %28 = gmir.lshr %26, %27 : vector<3xi32>, vector<3xi32>
    %29 = gmir.constant 16777215 : i32
    %30 = gmir.constant 65535 : i32
    %31 = gmir.constant 255 : i32
    %32 = gmir.build_vector %29, %30, %31 : i32 to vector<3xi32>
    %33 = gmir.and %28, %32 : vector<3xi32>
    %34 = gmir.shuffle_vector %22, %22 [1, 2, 3] : vector<4xi32> to vector<3xi32>
    %35 = gmir.build_vector %5, %6, %7 : i32 to vector<3xi32>
    %36 = gmir.shl %34, %35 : vector<3xi32>, vector<3xi32>
    %37 = gmir.or %33, %36 : vector<3xi32>
    gmir.store %37, %arg1 <store vector<3xi32> align 4> : vector<3xi32>, !gmir.ptr<1, 64>
    gmir.return
  }
}

