# hierdoc train --data labelled.csv --level sentence -o model
description: A linear scorer on frozen sentence vectors. Quick, and good with few labels.

segmenter: sentence
encoder:
  type: transformer
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
scorer: linear
aggregator: mean

training:
  epochs: 40
  patience: 8
  learning_rate: 0.02
