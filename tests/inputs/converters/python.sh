#!/bin/sh
# Stands for a Python that runs islet's script, and gives the arrays in the folder $ANSWERS.
grep -q TFLiteConverter "$1" || exit 9
case $MOCK in
bare) echo "it has no TensorFlow"; exit 3 ;;
tell) basename "$ISLET_MODEL"; exit 1 ;;
esac
echo flatbuffer > "$ISLET_FOLDER/model.tflite"
[ "$MOCK" != crash ] || kill -ABRT $$
cp "$ANSWERS"/*.npz "$ISLET_FOLDER"
