# hierdoc train sst2-lexicon data.path=FOLDER/sst2 -o model
description: A lexicon for SST-2, from a transformer's vectors of single words.

segmenter: word
encoder:
  type: transformer
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
  standardize: true
scorer: {type: mlp, hidden: 256, dropout: 0.5, bias: false}
aggregator: mean
prior: {strength: 2}

training:
  epochs: 8
  patience: 8
  batch_tokens: 3500
  learning_rate: 3e-3
  weight_decay: 0.1
