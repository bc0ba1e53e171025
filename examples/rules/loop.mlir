// Each rule is right, and each creates the op that the other replaces. LLVM's
// legalizer would go round for ever. Here, the one that climbs is rejected.
gmir.func @min(%x: i32, %y: i32) -> i32 {
  %min = gmir.smin %x, %y : i32
  gmir.return %min : i32
}

gmir.func @max(%x: i32, %y: i32) -> i32 {
  %max = gmir.smax %x, %y : i32
  gmir.return %max : i32
}

gmir.func @minByMax(%x: i32, %y: i32) -> i32 attributes {gmir.replaces = @min} {
  %max = gmir.smax %x, %y : i32
  %both = gmir.xor %x, %y : i32
  %min = gmir.xor %both, %max : i32
  gmir.return %min : i32
}

gmir.func @maxByMin(%x: i32, %y: i32) -> i32 attributes {gmir.replaces = @max} {
  %min = gmir.smin %x, %y : i32
  %both = gmir.xor %x, %y : i32
  %max = gmir.xor %both, %min : i32
  gmir.return %max : i32
}
