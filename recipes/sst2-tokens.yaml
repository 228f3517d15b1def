# hierdoc train sst2-tokens data.path=FOLDER/sst2 -o model
description: NewElmo with a transformer's contextual vectors in ELMo's place. It gives no lexicon.

segmenter: treebank
encoder:
  type: tokens
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
  standardize: true
scorer: {type: mlp, hidden: 256, dropout: 0.5, bias: false}
aggregator: mean

training:
  epochs: 6
  batch_tokens: 1700
  weight_decay: 0.1
