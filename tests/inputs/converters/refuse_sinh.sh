#!/bin/sh
# A converter that has no Sinh.
echo "loading the model"
grep -q Sinh "$1" || exit 0
echo "loc(\"wave\"): error: 'tf.Sinh' op is neither a custom op nor a flex op" >&2
exit 1
