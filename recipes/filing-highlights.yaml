# hierdoc train filing-highlights data.path=FOLDER/filing_sentences -o model
description: The embedded model. Sorts the sentences of company reports into five classes.

data:
  path: ${HIERDOC_DATA}/data/filing_sentences
  extra: [data/written/red-flags.tsv]

segmenter: sentence
encoder:
  type: transformer
  model: sentence-transformers/all-MiniLM-L6-v2
scorer: linear
aggregator: mean

training:
  epochs: 3
  monitor: macro_f1
  batch_tokens: 1400
  encoder_learning_rate: 1.5e-4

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
  tone: {positive: 1, negative: -1, red_flag: -1}
  matters:
    subpoena: [subpoena, grand jury, civil investigative demand, search warrant, wells notice]
    criminal case: [criminal, guilty, indict, plea, prosecution, felony, convict, probation, fraud, brib]
    investigation: [investigat, inquiry, enforcement]
    going concern: [going concern, substantial doubt, material uncertainty]
    controls: [material weakness, not effective, ineffective]
    restatement: [restatement, restate its, restated our, restated its, misstate, error]
    audit opinion: [qualified opinion, adverse opinion, disclaimer, modified opinion]
    listing: [delist, de-list, listing, bid price]
    dividend: [dividend]
    credit rating: [downgrad, credit rating, "Moody", Fitch]
    cyber attack: [cyber, ransom, unauthorized access, unauthorised access, data breach, malware]
    covenant: [covenant, default, waive, forbear]
    bankruptcy: [bankrupt, chapter 11, chapter 7, insolven, reorgani, receivership, administrators, debtor, petition]

card: |
  ## Data and licences

  - `filing_sentences`: 16,800 training sentences from the annual reports, 10-Ks, 10-Qs and earnings releases of
    85 companies, for the financial years 2020 to 2023 (one report is for 2015). The text is the issuers' public
    disclosure and stays their copyright; it is not shipped. The labels are model-labelled: no person checked
    them. Dev and test come from other companies.
  - 906 model-written, model-labelled sentences on the rarer red flags and their look-alikes (Apache-2.0).
  - `filing_corpus`, unlabelled sentences of the training companies, sets the class biases.
  - The encoder starts from `sentence-transformers/all-MiniLM-L6-v2` (Apache-2.0). This model is Apache-2.0.

  ## Limits

  - English only, and one sentence at a time: it does not see tables, or who "it" is.
  - It misses some red flags and raises some false ones. No red flag is not an all-clear.
  - The figures measure agreement with a language model's labels, on a sample that is richer in findings than a
    report is.
  - It has learned from company reports. On prospectuses, laws and news it is less reliable.
  - Events of its years (COVID-19, inflation) may sway it, so do not use it to backtest those years.
