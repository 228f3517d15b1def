import lexrank
import numpy as np
from scipy import sparse

import hierdoc
from hierdoc.inference.lexrank import lexrank_scores


def test_scores_agree_with_the_lexrank_package(embedded, sample):
    texts = [sentence.text for sentence in embedded.explain(hierdoc.read(sample)).sentences]
    oracle = lexrank.LexRank([[text] for text in texts], stopwords={"the", "of", "and"})
    tokens = [oracle.tokenize_sentence(text) for text in texts]
    words = sorted({word for own in tokens for word in own})
    counts = sparse.csr_array([[own.count(word) for word in words] for own in tokens])
    scores = lexrank_scores(counts, np.array([oracle.idf_score[word] for word in words]), 0.1)
    np.testing.assert_allclose(scores, oracle.rank_sentences(texts, threshold=0.1), atol=1e-3)


def test_it_highlights_any_spaced_language_with_no_model(run, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Выручка выросла. Выручка, прибыль и долг изменились. Прибыль упала. Долг погашен. Погода хорошая.",
        encoding="utf-8",
    )
    report = run("highlight", tmp_path / "a.txt", "--model", "lexrank", "--top", 1, "--json").json
    assert [segment["highlighted"] for segment in report["segments"]] == [False, True, False, False, False]


def test_centrality_can_change_a_models_ranking(embedded):
    findings = [
        "Net revenue fell 30% owing to weak demand and lower prices.",
        "Our teapot kiln orders declined sharply during this year.",
    ]
    others = ["Our teapot is glazed.", "This kiln is old.", "Orders come during the year."]
    explanation = embedded.explain(" ".join(findings + others))
    assert explanation.highlights(1, ["negative"])[0].number == explanation.sentence_evidence[:, 0].argmax()
    assert explanation.highlights(1, ["negative"], centrality=1)[0].number == 1
