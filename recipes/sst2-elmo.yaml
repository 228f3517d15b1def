# hierdoc train sst2-elmo data.path=FOLDER/sst2 -o model
# NewElmo in Blumenthal and Graf (2019), table 7. The paper reports 87.8.
description: The paper's NewElmo, words scored in context. It gives no lexicon.

segmenter: treebank
encoder:
  type: elmo
  options: https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway_options.json
  weights: https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway_weights.hdf5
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
