#!/bin/sh
# A compiler of MLIR that names nothing but the line of a Sinh.
echo "$1:$(grep -n tf.Sinh "$1" | cut -d: -f1):7: error: failed to legalize this" >&2
exit 1
