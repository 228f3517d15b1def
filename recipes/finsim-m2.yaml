# hierdoc train finsim-m2 data.path=terms.csv -o model
description: Model 2 of Feng and Wei (2021), FinBERT and a feed-forward network.
terms: true

segmenter: whole
scorer: {type: mlp, hidden: 256, dropout: 0.3}

training:
  epochs: 15
  min_steps: 150
  patience: 5
  batch_tokens: 300
  learning_rate: 2e-3

encoder: {type: transformer, model: ProsusAI/finbert, frozen: true, standardize: true}
