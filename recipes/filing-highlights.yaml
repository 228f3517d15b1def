# hierdoc train filing-reader data.path=FOLDER/filing_sentences -o filing-reader
# hierdoc train filing-highlights data.path=FOLDER/filing_sentences -o model
description: The embedded model. Sorts the sentences of company reports into five classes.

data:
  path: ${HIERDOC_DATA}/data/filing_sentences
  extra: data/written
  unlabelled: ${data.path}/../filing_corpus
  hashed_labels: data/corpus-labels.tsv

segmenter: sentence
encoder:
  type: compact
  model: sentence-transformers/all-MiniLM-L6-v2
  width: 64
  hidden: 96
  vocabulary: 8000
scorer: linear
aggregator: mean

distillation: {teacher: filing-reader, unit: text, hard_weight: 0.1}
cascade:
  second: filing-reader
  confidence: 0.7
  passes: {red_flag: 0.04, negative: 0.1, positive: 0.1}

training:
  epochs: 5
  batch_tokens: 4000
  learning_rate: 4e-3
  encoder_learning_rate: 4e-3

# The labelled sentences were picked to be interesting. These are the shares among all sentences of a report.
calibration:
  shares: {neutral: 0.78, risk: 0.135, negative: 0.047, positive: 0.034, red_flag: 0.004}
  texts: ${data.path}/../filing_corpus

export:
  precision: int8
  keep_weights: false

highlight:
  language: en
  alerts: [red_flag]
  shares: {negative: 0.5, positive: 0.42, risk: 0.08}
  threshold: 0.85
  tone: {positive: 1, negative: -1, red_flag: -1}
  matters:
    subpoena: [subpoena, grand jury, civil investigative demand, search warrant, wells notice]
    criminal case: [criminal, guilty, indict, plea, prosecutor, deferred prosecution, felony, convict, probation, fraud, brib]
    investigation: [investigat, inquiry, enforcement]
    going concern: [going concern, substantial doubt, material uncertainty, break-up basis]
    controls: [material weakness, not effective, ineffective]
    restatement: [restatement, restate its, restated our, restated its, misstate, error]
    audit opinion: [qualified opinion, adverse opinion, disclaimer, modified opinion]
    listing: [delist, de-list, listing, bid price]
    dividend: [dividend]
    credit rating: [downgrad, credit rating, "Moody", Fitch]
    cyber attack: [cyber, ransom, unauthorized access, unauthorised access, data breach, malware]
    covenant: [covenant, default, waive, forbear, breach, non-compliance]
    bankruptcy:
      [bankrupt, chapter 11, chapter 7, insolven, reorgani, receivership, administrators, liquidator, debtor, petition]

card: |
  ## Data and licences

  - `filing_sentences`: 16,800 training sentences from the annual reports, 10-Ks, 10-Qs and earnings releases of
    85 companies, for the financial years 2020 to 2023 (one report is for 2015). The text is the issuers' public
    disclosure and stays their copyright; it is not shipped. The labels are model-labelled: no person checked
    them. Dev and test come from other companies.
  - 31,411 more sentences of `filing_corpus` (the same companies), model-labelled where earlier models were unsure
    or disagreed. The recipe names them by hash.
  - 14,177 model-written, model-labelled sentences (Apache-2.0): every kind of red flag as a fact, a denial and a
    hypothetical, their look-alikes, and directions of change. Any that came close to a test sentence was left out.
  - The second stage is five layers of `sentence-transformers/all-MiniLM-L6-v2` (Apache-2.0), fine-tuned on all these.
    The first stage is a small BiLSTM that imitates it on the whole corpus. This model is Apache-2.0.

  ## Limits

  - English only, and one sentence at a time: it does not see tables, or who "it" is.
  - It misses some red flags and raises some false ones. No red flag is not an all-clear.
  - The figures measure agreement with a language model's labels, on a sample that is richer in findings than a
    report is.
  - It has learned from company reports. On prospectuses, laws and news it is less reliable.
  - Events of its years (COVID-19, inflation) may sway it, so do not use it to backtest those years.
