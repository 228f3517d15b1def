# hierdoc train --data terms.csv --level term -o model
# With a glossary and class definitions: data.glossary=glossary.csv data.definitions=classes.csv
description: Sorts terms into classes. Three linear models vote, each on character n-grams and a frozen encoder.
terms: true

segmenter: whole
encoder:
  type: joined
  members:
    spelling: ngrams
    meaning:
      type: glossary
      reader: {type: transformer, model: sentence-transformers/all-mpnet-base-v2, frozen: true, standardize: true}
  # Standardised vectors have a length of about the root of their dimension, and the n-grams' is 1.
  weights: {meaning: 0.036}
scorer: {type: linear, l2: 0.01}

training:
  epochs: 1
  min_steps: 150
  batch_tokens: 1500
  learning_rate: 0.1
  weight_decay: 0
  refit: true

search:
  scorer.l2: [0.002, 0.02]
  training.class_weights: [balanced, null]

members:
  mpnet: {}
  e5:
    encoder.members.meaning.reader.model: intfloat/e5-small-v2
    encoder.members.meaning.reader.prefix: "query: "
    encoder.weights.meaning: 0.051
  minilm:
    encoder.members.meaning.reader.model: sentence-transformers/all-MiniLM-L12-v2
    encoder.weights.meaning: 0.051
