# hierdoc train sst2-word2vec data.path=FOLDER/sst2 encoder.source=GoogleNews-vectors-negative300.bin -o model
# Blumenthal and Graf (2019), section 2.2 and table 7. The paper reports 84.1 with Google's vectors.
# Without a source, word2vec is trained on the texts: add data.unlabelled=FOLDER/imdb.
description: The paper's new model, frozen word vectors through a ReLU network.

segmenter: word
encoder: {type: vectors}
scorer: {type: mlp, hidden: 500, layers: 3, dropout: 0.7, bias: false}
aggregator: mean

training:
  epochs: 30
  patience: 4
  monitor: accuracy
  batch_tokens: 1700  # About 100 sentences.
  learning_rate: 1e-3
  encoder_learning_rate: 1e-3
  schedule: constant
  weight_decay: 0
