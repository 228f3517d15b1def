# hierdoc train finance-lexicon data.path=FOLDER/filing_sentences -o model
description: A lexicon of words and two-word phrases for the five classes of the embedded model.

segmenter: {type: phrase, max_words: 2}
encoder:
  type: transformer
  model: intfloat/e5-small-v2
  prefix: "query: "
  frozen: true
  standardize: true
scorer: {type: mlp, hidden: 256, dropout: 0.3, bias: false}
aggregator: mean
lexicon: {min_phrase_count: 5}

training:
  epochs: 6
  monitor: macro_f1
  batch_tokens: 10000
  learning_rate: 6e-3

highlight:
  language: en
  alerts: [red_flag]
  shares: {negative: 0.5, positive: 0.42, risk: 0.08}
  tone: {positive: 1, negative: -1, red_flag: -1}
