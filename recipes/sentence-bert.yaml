# hierdoc train sentence-bert data.path=labelled.csv -o model
description: A fine-tuned sentence encoder. Slower, and better once there are a few thousand labels.

segmenter: sentence
encoder:
  type: transformer
  model: sentence-transformers/all-MiniLM-L6-v2
scorer: linear
aggregator: mean

training:
  epochs: 4
  encoder_learning_rate: 1e-4
