# hierdoc train sst2-distilled data.path=FOLDER/sst2 -o model
description: A table of words and phrases that imitates DistilBERT on SST-2 and on unlabelled reviews.

data:
  unlabelled: ${data.path}/../imdb

segmenter: {type: phrase, max_words: 3}
encoder: {type: direct, l2: 3}
scorer: identity
aggregator: sum
lexicon: {min_phrase_count: 2, max_phrases: 400000}

distillation:
  teacher: distilbert/distilbert-base-uncased-finetuned-sst-2-english
  temperature: 2.5
  max_texts: 130000

training:
  epochs: 3
  batch_tokens: 150000
  encoder_learning_rate: 0.05
  weight_decay: 0
