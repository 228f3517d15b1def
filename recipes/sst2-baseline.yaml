# hierdoc train sst2-baseline data.path=FOLDER/sst2 -o model
# Blumenthal and Graf (2019), section 2.1 and table 7. The paper reports an accuracy of 82.5.
description: The paper's baseline, a free score for each word.

segmenter: word
encoder: {type: direct, dropout: 0.8, l1: 1e-6}
scorer: identity
aggregator: mean
lexicon: {mask_names: false, mask_numbers: false}

training:
  epochs: 40
  patience: 8
  monitor: accuracy
  batch_tokens: 1700  # About 100 sentences.
  encoder_learning_rate: 0.05
  schedule: constant
  weight_decay: 0
