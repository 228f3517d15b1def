# hierdoc train filing-reader data.path=FOLDER/filing_sentences -o filing-reader
description: The embedded model's teacher and second stage. Sorts the sentences of company reports into five classes.

data:
  path: ${HIERDOC_DATA}/data/filing_sentences
  extra: data/written
  unlabelled: ${data.path}/../filing_corpus
  hashed_labels: data/corpus-labels.tsv

segmenter: sentence
encoder:
  type: transformer
  model: sentence-transformers/all-MiniLM-L6-v2
  layers: 5
  vocabulary: 8000
scorer: linear
aggregator: mean

training:
  epochs: 2
  monitor: macro_f1
  batch_tokens: 1400
  encoder_learning_rate: 2e-4

# The labelled sentences were picked to be interesting. These are the shares among all sentences of a report.
calibration:
  shares: {neutral: 0.78, risk: 0.135, negative: 0.047, positive: 0.034, red_flag: 0.004}
  texts: ${data.path}/../filing_corpus

export:
  precision: int8
  keep_weights: false
