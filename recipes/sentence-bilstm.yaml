# hierdoc train sentence-bilstm data.path=reports/ -o model
# For word2vec, GloVe or fastText: encoder.words.embed=null encoder.words.source=FILE
description: A BiLSTM over the word vectors of each sentence, trained with the scorer.

segmenter: sentence
encoder:
  type: bilstm
  hidden: 96
  dropout: 0.1
  words:
    type: vectors
    embed:
      type: transformer
      model: intfloat/e5-small-v2
      prefix: "query: "
      frozen: true
      standardize: true
scorer: {type: linear, dropout: 0.2}
aggregator: mean

training:
  epochs: 4
  min_steps: 100
  batch_tokens: 2000
  learning_rate: 3e-3
  encoder_learning_rate: 3e-3
