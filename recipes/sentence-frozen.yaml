# hierdoc train --data reports/ --level sentence -o model
description: A small network on frozen sentence vectors, with the aggregator chosen on dev. Good with few labels.

segmenter: sentence
encoder:
  type: transformer
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
  standardize: true
scorer: {type: mlp, hidden: 128, dropout: 0.5}

search:
  aggregator: [mean, gated, log-mean-exp, top-k, max]

training:
  epochs: 10
  min_steps: 300
  patience: 4
  batch_tokens: 6000
  learning_rate: 2e-3
  weight_decay: 0.1
