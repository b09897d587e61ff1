import tensorflow.compat.v1 as tf

from cases import case, compiled, failing, fused, hidden, raw, sample


def with_gradients(ops, image, weights, dtype=tf.float32, **attrs):
    forward, to_input, to_filter = (getattr(raw, op) for op in ops)
    x, w = sample(image, dtype, -1, 1), sample(weights, dtype, -1, 1)
    y = forward(input=x, filter=w, **attrs)
    return [
        y,
        to_input(input_sizes=image, filter=w, out_backprop=y, **attrs),
        to_filter(input=x, filter_sizes=weights, out_backprop=y, **attrs),
    ]


def conv(image, weights, dtype=tf.float32, strides=1, padding="SAME", **attrs):
    return tf.nn.conv2d(sample(image, dtype), sample(weights, dtype), strides, padding, **attrs)


PLANE = ["Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"]
VOLUME = ["Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2"]
DEPTHWISE = [f"DepthwiseConv2dNative{end}" for end in ("", "BackpropInput", "BackpropFilter")]
ONES = [1, 1, 1, 1]
EXPLICIT = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 2, 0, 1, 2, 0, 0]}

for padding in ("SAME", "VALID"):
    case(
        f"plane_{padding}",
        lambda: with_gradients(
            PLANE, [2, 5, 4, 2], [3, 2, 2, 3], strides=[1, 2, 1, 1], padding=padding
        ),
    )
    case(
        f"volume_{padding}",
        lambda: with_gradients(
            VOLUME, [1, 3, 4, 3, 2], [2, 3, 2, 2, 2], strides=[1, 1, 2, 2, 1], padding=padding
        ),
    )
    case(
        f"depthwise_{padding}",
        lambda: with_gradients(
            DEPTHWISE, [2, 4, 5, 2], [3, 2, 2, 2], strides=[1, 2, 2, 1], padding=padding
        ),
    )
    case(
        f"dilated_{padding}",
        lambda: conv([1, 7, 6, 1], [3, 2, 1, 2], padding=padding, dilations=[2, 3]),
    )

case(
    "explicit", lambda: with_gradients(PLANE, [1, 3, 3, 2], [3, 3, 2, 1], strides=ONES, **EXPLICIT)
)
case(
    "pointwise",
    lambda: with_gradients(PLANE, [2, 2, 2, 3], [1, 1, 3, 2], strides=ONES, padding="SAME"),
)
case(
    "doubles",
    lambda: with_gradients(
        PLANE, [1, 3, 3, 2], [2, 2, 2, 2], tf.float64, strides=ONES, padding="SAME"
    ),
)
compiled(
    "channels_first",
    lambda: with_gradients(
        PLANE, [1, 2, 5, 4], [3, 2, 2, 3], strides=[1, 1, 2, 1], padding="SAME", data_format="NCHW"
    ),
)
for count in (3, 6, 43):
    case(
        f"channels_{count}",
        lambda count=count: with_gradients(
            DEPTHWISE, [1, 3, 3, count], [3, 3, count, 1], strides=ONES, padding="SAME"
        )[0],
    )
case(
    "sparse_volume",
    lambda: with_gradients(
        VOLUME, [1, 6, 8, 5, 2], [1, 2, 1, 2, 2], strides=[1, 3, 4, 3, 1], padding="SAME"
    ),
)
case("strided_pointwise", lambda: conv([1, 4, 5, 2], [1, 1, 2, 3], strides=2))
case(
    "padded_pointwise",
    lambda: conv([1, 2, 2, 2], [1, 1, 2, 1], padding=[[0, 0], [1, 0], [0, 1], [0, 0]]),
)
case("grouped", lambda: conv([1, 3, 3, 4], [2, 2, 2, 6]))
case("grouped_pointwise", lambda: conv([1, 2, 2, 4], [1, 1, 2, 4]))
case("large_window", lambda: conv([1, 2, 2, 1], [5, 6, 1, 2]))
case("integers", lambda: conv([1, 3, 3, 2], [2, 2, 2, 2], tf.int32))
case("no_batch", lambda: conv([0, 3, 3, 2], [2, 2, 2, 2]))
case(
    "halves",
    lambda: tf.nn.conv2d(
        sample([1, 3, 3, 1], tf.float16, 0), sample([2, 2, 1, 1], tf.float16, 0), 1, "VALID"
    ),
)
case(
    "general",
    lambda: raw.Conv(
        input=sample([1, 3, 3, 2]), filter=sample([2, 2, 2, 2]), strides=ONES, padding="SAME"
    ),
)
case(
    "two_sizes",
    lambda: raw.Conv2DBackpropInput(
        input_sizes=[4, 3],
        filter=sample([2, 2, 3, 2]),
        out_backprop=sample([1, 2, 2, 2]),
        strides=[1, 2, 2, 1],
        padding="SAME",
    ),
)

PIXEL = [[[[1.0, 2.0, 3.0]]]]
failing("channels", lambda: tf.nn.conv2d(hidden(PIXEL), sample([1, 1, 2, 2]), 1, "SAME"))
failing("groups", lambda: tf.nn.conv2d(hidden(PIXEL), sample([1, 1, 1, 2]), 1, "SAME"))
failing("window", lambda: tf.nn.conv2d(hidden(PIXEL), sample([4, 1, 3, 1]), 1, "VALID"))
failing(
    "gradient",
    lambda: raw.Conv2DBackpropInput(
        input_sizes=[1, 2, 2, 1],
        filter=sample([1, 1, 1, 3]),
        out_backprop=hidden(PIXEL),
        strides=ONES,
        padding="SAME",
    ),
)


def fused_convolution():
    value, listed = tf.AttrValue, tf.AttrValue.ListValue
    return fused(
        "_FusedConv2D",
        [sample([1, 3, 3, 2]), sample([2, 2, 2, 3]), sample([3])],
        ["BiasAdd", "Relu"],
        TArgs=value(list=listed(type=[tf.float32.as_datatype_enum])),
        strides=value(list=listed(i=ONES)),
        padding=value(s=b"SAME"),
        num_host_args=value(i=0),
    )


case("fused", fused_convolution)
compiled(
    "grouped_gradients",
    lambda: with_gradients(
        PLANE, [1, 5, 4, 4], [2, 2, 2, 6], strides=ONES, padding="SAME", dilations=[1, 2, 1, 1]
    ),
)
