// In how many of their 48 bits do two numbers differ?
gmir.func @distance(%a: i48, %b: i48) -> i32 {
  %different = gmir.xor %a, %b : i48
  %count = gmir.ctpop %different : i48 to i32
  gmir.return %count : i32
}
