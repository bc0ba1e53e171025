// A combine: three times a number is the number and its double.
gmir.func @timesThree(%x: i64) -> i64 {
  %three = gmir.constant 3 : i64
  %product = gmir.mul %x, %three : i64
  gmir.return %product : i64
}

gmir.func @addToDouble(%x: i64) -> i64 attributes {gmir.combines = @timesThree} {
  %double = gmir.add %x, %x : i64
  %sum = gmir.add %double, %x : i64
  gmir.return %sum : i64
}
