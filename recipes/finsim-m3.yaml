# hierdoc train finsim-m3 data.path=terms.csv data.corpus=prospectuses/ -o model
description: Model 3 of Feng and Wei (2021), FinBERT joined with the term's RotatE vector.
terms: true

segmenter: whole
scorer: {type: mlp, hidden: 256, dropout: 0.3}

training:
  epochs: 15
  min_steps: 150
  patience: 5
  batch_tokens: 300
  learning_rate: 2e-3

encoder:
  type: joined
  members:
    language: {type: transformer, model: ProsusAI/finbert, frozen: true, standardize: true}
    graph: {type: graph, dimension: 756}
  weights: {graph: 15}
