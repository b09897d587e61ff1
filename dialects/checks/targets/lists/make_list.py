"""Writes a built-in list of ops, from what the target's makers publish.

    npm pack @tensorflow/tfjs-converter@4.22.0
    python make_list.py tfjs tensorflow-tfjs-converter-4.22.0.tgz > tfjs.inc

    python make_list.py onnx tensorflow-onnx/support_status.md COMMIT > onnx.inc

    python make_list.py tf1 > tf1.inc    # with a Python that has TensorFlow 1.14 or 1.15

It keeps to Python 3.6, which those TensorFlows need.
"""

import json
import re
import sys
import tarfile
import textwrap
from typing import Callable, Dict, Set, Tuple

Listed = Tuple[str, Set[str]]

# tf2onnx rewrites v1 loops and conds as wholes, so its table does not have their parts.
ONNX_REWRITES = """Enter Exit LoopCond Merge NextIteration Switch TensorArrayV3 TensorArrayGatherV3
    TensorArrayReadV3 TensorArrayScatterV3 TensorArraySizeV3 TensorArrayWriteV3""".split()

# Those that a model may use for inference. The rest are for datasets and training.
ADDED_BY_1_15 = """CumulativeLogsumexp Einsum MatrixDiagPartV2 MatrixDiagV2 MatrixSetDiagV2
    NonMaxSuppressionV5 StringNGrams UnsortedSegmentJoin""".split()


def list_tfjs(archive: str) -> Listed:
    """An op runs if the mapper loads its family, and the family's executor has a case for it."""
    with tarfile.open(archive) as package:

        def read(path: str) -> str:
            file = package.extractfile(f"package/{path}")
            assert file
            return file.read().decode()

        mapper = read("dist/operations/operation_mapper.js")
        mapped, executed = set(), set()
        for family in re.findall(r"from './op_list/(\w+)'", mapper):
            table = read(f"dist/operations/op_list/{family}.js")
            executor = read(f"dist/operations/executors/{family}_executor.js")
            mapped.update(re.findall(r"'tfOpName': '(\w+)'", table))
            executed.update(re.findall(r"case '(\w+)'", executor))
        return f"tfjs-converter {json.loads(read('package.json'))['version']}", mapped & executed


def list_onnx(status: str, commit: str) -> Listed:
    """Only the default domain counts: the others need a runtime with extensions."""
    with open(status, encoding="utf-8") as file:
        rows = re.findall(r"^\| (\w+) \| \d+(?: ~ (\d+))?", file.read().split("###")[1], re.M)
    opset = max(int(newest or 0) for _, newest in rows)
    names = {name for name, _ in rows if not name.startswith("TFL_")}
    return f"tf2onnx at commit {commit[:7]}, up to opset {opset}", names.union(ONNX_REWRITES)


def list_tf1() -> Listed:
    import tensorflow as tf
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python import pywrap_tensorflow as api
    from tensorflow.python.framework import test_ops

    registry = op_def_pb2.OpList.FromString(api.TF_GetBuffer(api.TF_GetAllOpList()))
    names = {op.name for op in registry.op} - set(test_ops._op_def_lib._ops)
    if names.issuperset(ADDED_BY_1_15):
        return f"TensorFlow {tf.__version__}", names
    source = f"TensorFlow {tf.__version__} and {len(ADDED_BY_1_15)} ops that 1.15 added"
    return source, names.union(ADDED_BY_1_15)


def main() -> None:
    makers: Dict[str, Callable[..., Listed]] = dict(onnx=list_onnx, tfjs=list_tfjs, tf1=list_tf1)
    target = sys.argv[1]
    source, names = makers[target](*sys.argv[2:])
    print("/* Made by make_list.py. Sorted by name. */")
    print(f'#define {target.upper()}_SOURCE "{source}"')
    print(textwrap.fill(" ".join(f'{{"{name}"}},' for name in sorted(names)), 100))


if __name__ == "__main__":
    main()
