# hierdoc train finsim-m4 data.path=terms.csv data.corpus=prospectuses/ -o model
# The paper reports an accuracy of 0.865 and a mean rank of 1.315 on FinSim-3.
description: Model 4 of Feng and Wei (2021), the vote of models 1 to 3.
terms: true

segmenter: whole
scorer: {type: mlp, hidden: 256, dropout: 0.3}

training:
  epochs: 15
  min_steps: 150
  patience: 5
  batch_tokens: 300
  learning_rate: 2e-3

members:
  m1:
    encoder: {type: transformer, model: google-bert/bert-base-uncased, frozen: true, standardize: true}
  m2:
    encoder: {type: transformer, model: ProsusAI/finbert, frozen: true, standardize: true}
  m3:
    encoder:
      type: joined
      members:
        language: {type: transformer, model: ProsusAI/finbert, frozen: true, standardize: true}
        graph: {type: graph, dimension: 756}
      weights: {graph: 15}
