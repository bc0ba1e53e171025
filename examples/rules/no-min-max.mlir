// What are the instructions for a signed minimum and maximum worth? Without
// them, the standard rules compare and select.
gmir.func @without(%x: i32, %y: i32) attributes {gmir.illegal} {
  %min = gmir.smin %x, %y : i32
  %max = gmir.smax %x, %y : i32
  gmir.return
}
