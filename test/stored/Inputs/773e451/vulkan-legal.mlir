module attributes {gmir.target = #gmir.target<"spirv-unknown-vulkan1.3-compute", "">} {
  gmir.global "private" external @buffer.1 <!gmir.array<0 x i32> align 4> in 11 binding [0, 1, 1]
  gmir.global "private" external @buffer <!gmir.array<0 x i32> align 4> in 11 binding [0, 0, 1]
  gmir.func @k() attributes {gmir.kernel, gmir.workgroup_size = array<i32: 1, 1, 1>} {
    %0 = gmir.address_of @buffer : !gmir.ptr<11, 64>
    %1 = gmir.constant 0 : i32
    %2 = gmir.constant 1 : i8
    %3 = gmir.address_of @buffer.1 : !gmir.ptr<11, 64>
    %4 = gmir.element_ptr %0[%1] : !gmir.ptr<11, 64>
    %5 = gmir.constant 1 : i32
    %6 = gmir.element_ptr %0[%5] : !gmir.ptr<11, 64>
    %7 = gmir.constant 2 : i32
    %8 = gmir.element_ptr %0[%7] : !gmir.ptr<11, 64>
    %9 = gmir.load %4 <load i32 align 4> : !gmir.ptr<11, 64> to i32
    %10 = gmir.load %6 <load i32 align 4> : !gmir.ptr<11, 64> to i32
    %11 = gmir.load %8 <load i32 align 4> : !gmir.ptr<11, 64> to i32
    %12 = gmir.build_vector %9, %9, %10, %11 : i32 to vector<4xi32>
    %13 = gmir.constant 24 : i32
    %14 = gmir.constant 16 : i32
    %15 = gmir.constant 8 : i32
    %16 = gmir.build_vector %1, %13, %14, %15 : i32 to vector<4xi32>
    %17 = gmir.lshr %12, %16 : vector<4xi32>, vector<4xi32>
    %18 = gmir.build_vector %1, %10, %11, %1 : i32 to vector<4xi32>
    %19 = gmir.build_vector %1, %15, %14, %1 : i32 to vector<4xi32>
    %20 = gmir.shl %18, %19 : vector<4xi32>, vector<4xi32>
    %21 = gmir.constant 16776960 : i32
    %22 = gmir.constant 16711680 : i32
    %23 = gmir.build_vector %1, %21, %22, %1 : i32 to vector<4xi32>
    %24 = gmir.and %20, %23 : vector<4xi32>
    %25 = gmir.or %17, %24 : vector<4xi32>
    %26 = gmir.constant 0 : i8
    gmir.br ^bb1(%25, %26 : vector<4xi32>, i8)
  ^bb1(%27: vector<4xi32>, %28: i8):  // 2 preds: ^bb0, ^bb1
    %29 = gmir.shuffle_vector %27, %27 [1, 2, 3, 0] : vector<4xi32> to vector<4xi32>
    %30 = gmir.add %27, %29 : vector<4xi32>
    %31 = gmir.add %28, %2 : i8
    %32 = gmir.zext %31 : i8 to i32
    %33 = gmir.icmp ult %32, %9 : i32
    gmir.brcond %33, ^bb1(%30, %31 : vector<4xi32>, i8), ^bb2
  ^bb2:  // pred: ^bb1
    %34 = gmir.element_ptr %3[%1] : !gmir.ptr<11, 64>
    %35 = gmir.element_ptr %3[%5] : !gmir.ptr<11, 64>
    %36 = gmir.element_ptr %3[%7] : !gmir.ptr<11, 64>
    %37 = gmir.extract_vector_elt %30[%1] : vector<4xi32>, i32
    %38 = gmir.constant 16777215 : i32
    %39 = gmir.and %37, %38 : i32
    %40 = gmir.extract_vector_elt %30[%5] : vector<4xi32>, i32
    %41 = gmir.shl %40, %13 : i32, i32
    %42 = gmir.or %39, %41 : i32
    gmir.store %42, %34 <store i32 align 4> : i32, !gmir.ptr<11, 64>
    %43 = gmir.lshr %40, %15 : i32, i32
    %44 = gmir.constant 65535 : i32
    %45 = gmir.and %43, %44 : i32
    %46 = gmir.extract_vector_elt %30[%7] : vector<4xi32>, i32
    %47 = gmir.shl %46, %14 : i32, i32
    %48 = gmir.or %45, %47 : i32
    gmir.store %48, %35 <store i32 align 4> : i32, !gmir.ptr<11, 64>
    %49 = gmir.lshr %46, %14 : i32, i32
    %50 = gmir.constant 255 : i32
    %51 = gmir.and %49, %50 : i32
    %52 = gmir.constant 3 : i32
    %53 = gmir.extract_vector_elt %30[%52] : vector<4xi32>, i32
    %54 = gmir.shl %53, %15 : i32, i32
    %55 = gmir.or %51, %54 : i32
    gmir.store %55, %36 <store i32 align 4> : i32, !gmir.ptr<11, 64>
    gmir.return
  }
}

