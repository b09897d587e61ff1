import tensorflow.compat.v1 as tf

from cases import case, failing, fused, hidden, raw, sample

for dtype in (tf.float16, tf.bfloat16, tf.float64, tf.int32, tf.int64, tf.complex64):
    case(dtype.name, lambda: raw.MatMul(a=sample([2, 3], dtype, 0), b=sample([3, 4], dtype, 0)))

for a in (False, True):
    for b in (False, True):
        for dtype in (tf.float32, tf.int32, tf.complex128):
            name = f"{a}_{b}_{dtype.name}"
            left, right = [3, 2] if a else [2, 3], [4, 3] if b else [3, 4]
            case(
                f"plain_{name}",
                lambda: raw.MatMul(
                    a=sample(left, dtype), b=sample(right, dtype), transpose_a=a, transpose_b=b
                ),
            )
            case(
                f"batch_{name}",
                lambda: raw.BatchMatMul(
                    x=sample([2] + left, dtype), y=sample([2] + right, dtype), adj_x=a, adj_y=b
                ),
            )

for name, (left, right) in {
    "both": ([2, 1, 2, 3], [3, 3, 2]),
    "shared_right": ([2, 2, 2, 3], [3, 2]),
    "shared_left": ([2, 3], [2, 3, 1]),
    "row": ([1, 9], [9, 5]),
    "no_inner": ([2, 2, 0], [0, 3]),
    "no_batch": ([0, 2, 3], [1, 3, 2]),
}.items():
    case(f"broadcast_{name}", lambda: raw.BatchMatMulV2(x=sample(left), y=sample(right)))

case("row_transposed", lambda: tf.matmul(sample([5, 1]), sample([3, 5]), True, True))
case("wraps", lambda: tf.matmul([[2**30, 2**30]], [[3], [4]]))
case("nan", lambda: tf.matmul([[0.0, 1.0], [1.0, 1.0]], [[float("inf"), 1], [1, float("nan")]]))
case(
    "mixed",
    lambda: raw.BatchMatMulV3(
        x=sample([1, 2, 3], tf.int8, -99, 99), y=sample([3, 2], tf.int8, -99, 99), Tout=tf.int32
    ),
)
case(
    "sparse", lambda: raw.SparseMatMul(a=sample([2, 3], tf.bfloat16), b=sample([3, 2], tf.bfloat16))
)
failing("inner", lambda: tf.matmul(hidden([[1.0, 2.0]]), sample([3, 2])))
failing("vector", lambda: raw.MatMul(a=hidden([1.0, 2.0]), b=sample([2, 2])))
failing("batches", lambda: raw.BatchMatMul(x=hidden([[[1.0]]]), y=sample([2, 1, 1])))


def fused_product(*ops):
    return fused("_FusedMatMul", [sample([3, 2]), sample([2, 4]), sample([4])], ops)


case("fused_bias", lambda: fused_product("BiasAdd"))
for activation in ("Relu", "Relu6", "LeakyRelu"):
    case(f"fused_{activation}", lambda: fused_product("BiasAdd", activation))
case("row_by_transposed", lambda: tf.matmul(sample([1, 5]), sample([3, 5]), False, True))
case("cross", lambda: raw.Cross(a=sample([2, 3]), b=sample([2, 3])))
case("cross_integers", lambda: raw.Cross(a=sample([3], tf.int32, -9, 9), b=tf.constant([4, -2, 7])))
failing("cross_pairs", lambda: raw.Cross(a=hidden([1.0, 2.0]), b=hidden([3.0, 4.0])))
