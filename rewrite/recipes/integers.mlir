// Integers and their bits. Like the ops that they replace, these wrap around.

!bool = tensor<*xi1>
!int = tensor<*xi32>
!short = tensor<*xi16>
!ubyte = tensor<*xui8>
!ushort = tensor<*xui16>
!uint = tensor<*xui32>

func.func @mod_integer(%x: !int, %y: !int) -> !int attributes {
    replaces = "Mod", dtypes = [i32, i64],
    why = "It is FloorMod, less y where that has not the sign of x."} {
  %remainder = "tf.FloorMod"(%x, %y) : (!int, !int) -> !int
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !int
  %is_negative = "tf.Less"(%x, %zero) : (!int, !int) -> !bool
  %is_above = "tf.Greater"(%remainder, %zero) : (!int, !int) -> !bool
  %is_below = "tf.Less"(%remainder, %zero) : (!int, !int) -> !bool
  %is_off = "tf.SelectV2"(%is_negative, %is_above, %is_below) : (!bool, !bool, !bool) -> !bool
  %step = "tf.SelectV2"(%is_off, %y, %zero) : (!bool, !int, !int) -> !int
  %z = "tf.Sub"(%remainder, %step) : (!int, !int) -> !int
  return %z : !int
}

func.func @truncate_div_integer(%x: !int, %y: !int) -> !int attributes {
    replaces = "TruncateDiv",
    why = "It is FloorDiv, plus 1 where that is negative and leaves a remainder."} {
  %quotient = "tf.FloorDiv"(%x, %y) : (!int, !int) -> !int
  %remainder = "tf.FloorMod"(%x, %y) : (!int, !int) -> !int
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !int
  %is_negative = "tf.Less"(%quotient, %zero) : (!int, !int) -> !bool
  %is_inexact = "tf.NotEqual"(%remainder, %zero) : (!int, !int) -> !bool
  %is_off = "tf.LogicalAnd"(%is_negative, %is_inexact) : (!bool, !bool) -> !bool
  %step = "tf.Cast"(%is_off) : (!bool) -> !int
  %z = "tf.AddV2"(%quotient, %step) : (!int, !int) -> !int
  return %z : !int
}

func.func @abs_integer(%x: !int) -> !int attributes {
    replaces = "Abs",
    why = "It is max(x, -x)."} {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !int
  %negated = "tf.Sub"(%zero, %x) : (!int, !int) -> !int
  %y = "tf.Maximum"(%x, %negated) : (!int, !int) -> !int
  return %y : !int
}

func.func @sign_integer(%x: !int) -> !int attributes {
    replaces = "Sign",
    why = "It is x, held between -1 and 1."} {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> !int
  %capped = "tf.Minimum"(%x, %one) : (!int, !int) -> !int
  %minus_one = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !int
  %y = "tf.Maximum"(%capped, %minus_one) : (!int, !int) -> !int
  return %y : !int
}

func.func @invert_by_xor(%x: !int) -> !int attributes {
    replaces = "Invert",
    why = "Every bit of -1 is set."} {
  %minus_one = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !int
  %y = "tf.BitwiseXor"(%x, %minus_one) : (!int, !int) -> !int
  return %y : !int
}

func.func @invert_by_sub(%x: !int) -> !int attributes {
    replaces = "Invert",
    why = "In two's complement it is -1 - x."} {
  %minus_one = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !int
  %y = "tf.Sub"(%minus_one, %x) : (!int, !int) -> !int
  return %y : !int
}

func.func @invert_ui8(%x: !ubyte) -> !ubyte attributes {
    replaces = "Invert", dtypes = [ui8],
    why = "Every bit of 255 is set."} {
  %all = "tf.Const"() {value = dense<255> : tensor<ui8>} : () -> !ubyte
  %y = "tf.BitwiseXor"(%x, %all) : (!ubyte, !ubyte) -> !ubyte
  return %y : !ubyte
}

func.func @invert_ui16(%x: !ushort) -> !ushort attributes {
    replaces = "Invert", dtypes = [ui16],
    why = "Every bit of 65535 is set."} {
  %all = "tf.Const"() {value = dense<65535> : tensor<ui16>} : () -> !ushort
  %y = "tf.BitwiseXor"(%x, %all) : (!ushort, !ushort) -> !ushort
  return %y : !ushort
}

func.func @invert_ui32(%x: !uint) -> !uint attributes {
    replaces = "Invert", dtypes = [ui32],
    why = "Every bit of 4294967295 is set."} {
  %all = "tf.Const"() {value = dense<4294967295> : tensor<ui32>} : () -> !uint
  %y = "tf.BitwiseXor"(%x, %all) : (!uint, !uint) -> !uint
  return %y : !uint
}

func.func @bitwise_and(%x: !int, %y: !int) -> !int attributes {
    replaces = "BitwiseAnd",
    why = "The mean of x and y, rounded down, is (x & y) + ((x ^ y) >> 1)."} {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> !int
  %x_half = "tf.RightShift"(%x, %one) : (!int, !int) -> !int
  %y_half = "tf.RightShift"(%y, %one) : (!int, !int) -> !int
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> !int
  %x_odd = "tf.FloorMod"(%x, %two) : (!int, !int) -> !int
  %y_odd = "tf.FloorMod"(%y, %two) : (!int, !int) -> !int
  %carry = "tf.Mul"(%x_odd, %y_odd) : (!int, !int) -> !int
  %halves = "tf.AddV2"(%x_half, %y_half) : (!int, !int) -> !int
  %mean = "tf.AddV2"(%halves, %carry) : (!int, !int) -> !int
  %differing = "tf.BitwiseXor"(%x, %y) : (!int, !int) -> !int
  %excess = "tf.RightShift"(%differing, %one) : (!int, !int) -> !int
  %z = "tf.Sub"(%mean, %excess) : (!int, !int) -> !int
  return %z : !int
}

func.func @bitwise_and_narrow(%x: !short, %y: !short) -> !short attributes {
    replaces = "BitwiseAnd", dtypes = [i8, i16, ui8, ui16],
    why = "In a wider integer, x + y is 2 (x & y) + (x ^ y)."} {
  %wide_x = "tf.Cast"(%x) : (!short) -> !int
  %wide_y = "tf.Cast"(%y) : (!short) -> !int
  %sum = "tf.AddV2"(%wide_x, %wide_y) : (!int, !int) -> !int
  %differing = "tf.BitwiseXor"(%wide_x, %wide_y) : (!int, !int) -> !int
  %doubled = "tf.Sub"(%sum, %differing) : (!int, !int) -> !int
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> !int
  %common = "tf.RightShift"(%doubled, %one) : (!int, !int) -> !int
  %z = "tf.Cast"(%common) : (!int) -> !short
  return %z : !short
}

func.func @bitwise_or(%x: !int, %y: !int) -> !int attributes {
    replaces = "BitwiseOr", dtypes = [i8, i16, i32, i64, ui8, ui16, ui32, ui64],
    why = "It is (x ^ y) ^ (x & y)."} {
  %differing = "tf.BitwiseXor"(%x, %y) : (!int, !int) -> !int
  %common = "tf.BitwiseAnd"(%x, %y) : (!int, !int) -> !int
  %z = "tf.BitwiseXor"(%differing, %common) : (!int, !int) -> !int
  return %z : !int
}

func.func @population_count(%x: !int) -> !ubyte attributes {
    replaces = "PopulationCount", dtypes = [i32],
    why = "It is the sum of the bits, which are laid along a new axis."} {
  %last = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !int
  %places = "tf.Const"() {value = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]> : tensor<32xi32>} : () -> !int
  %column = "tf.ExpandDims"(%x, %last) : (!int, !int) -> !int
  %shifted = "tf.RightShift"(%column, %places) : (!int, !int) -> !int
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> !int
  %bits = "tf.FloorMod"(%shifted, %two) : (!int, !int) -> !int
  %count = "tf.Sum"(%bits, %last) : (!int, !int) -> !int
  %y = "tf.Cast"(%count) : (!int) -> !ubyte
  return %y : !ubyte
}

func.func @left_shift(%x: !int, %y: !int) -> !int attributes {
    replaces = "LeftShift", dtypes = [i32],
    why = "It is x times 2 to the power of y, which is held between 0 and 31."} {
  %powers = "tf.Const"() {value = dense<[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216, 33554432, 67108864, 134217728, 268435456, 536870912, 1073741824, -2147483648]> : tensor<32xi32>} : () -> !int
  %most = "tf.Const"() {value = dense<31> : tensor<i32>} : () -> !int
  %capped = "tf.Minimum"(%y, %most) : (!int, !int) -> !int
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !int
  %count = "tf.Maximum"(%capped, %zero) : (!int, !int) -> !int
  %factor = "tf.GatherV2"(%powers, %count, %zero) : (!int, !int, !int) -> !int
  %z = "tf.Mul"(%x, %factor) : (!int, !int) -> !int
  return %z : !int
}

func.func @right_shift(%x: !int, %y: !int) -> !int attributes {
    replaces = "RightShift", dtypes = [i32],
    why = "It is x over 2 to the power of y, rounded down; in two steps, since 2^31 is no i32."} {
  %powers = "tf.Const"() {value = dense<[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536]> : tensor<17xi32>} : () -> !int
  %most = "tf.Const"() {value = dense<31> : tensor<i32>} : () -> !int
  %capped = "tf.Minimum"(%y, %most) : (!int, !int) -> !int
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !int
  %count = "tf.Maximum"(%capped, %zero) : (!int, !int) -> !int
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> !int
  %first = "tf.FloorDiv"(%count, %two) : (!int, !int) -> !int
  %second = "tf.Sub"(%count, %first) : (!int, !int) -> !int
  %first_divisor = "tf.GatherV2"(%powers, %first, %zero) : (!int, !int, !int) -> !int
  %second_divisor = "tf.GatherV2"(%powers, %second, %zero) : (!int, !int, !int) -> !int
  %part = "tf.FloorDiv"(%x, %first_divisor) : (!int, !int) -> !int
  %z = "tf.FloorDiv"(%part, %second_divisor) : (!int, !int) -> !int
  return %z : !int
}
