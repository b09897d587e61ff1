"""Exports a small Keras model, with random weights, that TFLite refuses."""

import keras

keras.utils.set_random_seed(1)
motion = keras.Input((20, 6), name="motion")
x = keras.layers.Conv1D(8, 3, activation="softsign", name="filters")(motion)
x = keras.layers.Bidirectional(keras.layers.LSTM(8, name="lstm"), name="memory")(x)
gesture = keras.layers.Dense(4, activation="softmax", name="gesture")(x)
keras.Model(motion, gesture, name="net").export("saved", verbose=False)
