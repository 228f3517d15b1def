# hierdoc train --data headlines.csv --level word -o model
description: A lexicon from few labels, or none. Each word is embedded alone, and the class names are a prior.

segmenter: word
encoder:
  type: transformer
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
  standardize: true
scorer: {type: linear, l2: 15, bias: false}
aggregator: mean
prior: {}

training:
  epochs: 6
  min_steps: 150
  patience: 6
  batch_tokens: 4000
  learning_rate: 0.004
  weight_decay: 0
  refit: true
