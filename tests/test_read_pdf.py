import pikepdf
from helpers import ROOT, column, draw_pdf, sentences_of

import hierdoc

LEFT = [
    "Sales of teapots rose in every region",
    "and profit followed. Our costs were",
    "held down by the new kilns that we",
]
RIGHT = ["opened in the spring of last year. The", "board expects more of the same in the", "year that has just begun."]
WHOLE = [
    "Sales of teapots rose in every region and profit followed.",
    "Our costs were held down by the new kilns that we opened in the spring of last year.",
    "The board expects more of the same in the year that has just begun.",
]


def test_the_sample_gives_the_same_sentences_as_its_source(sample):
    assert sentences_of(sample) == sentences_of(ROOT / "examples" / "sample-report.md")


def test_columns_are_read_in_order_however_they_were_drawn(tmp_path):
    left, right = column(LEFT), column(RIGHT, left=265)
    row_by_row = [line for pair in zip(left, right, strict=True) for line in pair]
    for page in (left + right, right + left, row_by_row):
        assert sentences_of(draw_pdf(tmp_path / "a.pdf", page)) == WHOLE


def test_a_sentence_crosses_a_page_past_furniture_and_a_footnote(tmp_path):
    def furniture(number):
        return column([f"Page {number + 10}"], top=30) + column(["Acme annual report 2031"], top=760)

    footnote = column(["(1) Figures are not audited."], top=80, size=7)
    path = draw_pdf(tmp_path / "a.pdf", furniture(1) + column(LEFT) + footnote, furniture(2) + column(RIGHT))
    assert sentences_of(path) == [*WHOLE, "Figures are not audited."]
    document = hierdoc.read(path)
    assert document.pages.page_at(document.text.index("Our costs")) == 1
    assert document.pages.page_at(document.text.index("The board")) == 2
    assert document.pages.labels == ["11", "12"]


def test_a_sentence_that_repeats_on_every_page_is_not_furniture(tmp_path):
    pages = [column([f"Sales at plant {number} fell sharply."], top=720) for number in range(8)]
    assert len(sentences_of(draw_pdf(tmp_path / "a.pdf", *pages))) == 8


def test_headings_tables_and_contents_are_left_out(tmp_path):
    page = column(["Contents", "Risk factors . . . . . . . . . . . . 12", "Results of operations"], top=740)
    page += column(["Net sales"], top=690, font="Helvetica-Bold") + column(LEFT + RIGHT, top=677.5)
    page += column(["Loss on disposal", "Impairment charges"], top=602.5) + column(["(12)", "(40)"], 400, 602.5)
    assert sentences_of(draw_pdf(tmp_path / "a.pdf", page)) == WHOLE


def test_a_heading_run_into_its_paragraph_is_left_out(tmp_path):
    page = column(["Liquidity"], font="Helvetica-Bold") + column(["We have enough cash for the year."], left=117)
    assert sentences_of(draw_pdf(tmp_path / "a.pdf", page)) == ["We have enough cash for the year."]


def test_the_document_decides_which_hyphens_are_real(tmp_path):
    lines = [
        "The impairment was large. We say that the impair-",
        "ment is excluded from each one of our many non-",
        "GAAP measures, and from the figures for our short-",
        "and long-term debts, and from our plans for a long-",
        "term recovery, which are still subject to negotia-",
        "tions with the banks.",
    ]
    assert sentences_of(draw_pdf(tmp_path / "a.pdf", column(lines)))[1] == (
        "We say that the impairment is excluded from each one of our many non-GAAP measures, and from the figures"
        " for our short- and long-term debts, and from our plans for a long-term recovery, which are still subject"
        " to negotiations with the banks."
    )


def test_list_items_are_separate_and_know_their_lead_in(tmp_path, embedded):
    page = column(["We checked. We found these faults:", "(a) stock was not counted;", "(b) in two units:"])
    page += column(["- invoices were lost; and", "- cash was missing."], left=95, top=662.5)
    page += column(["(c) nobody was in charge.", "", "We will do better."], top=637.5)
    explanation = embedded.explain(hierdoc.read(draw_pdf(tmp_path / "a.pdf", page)))
    assert [(sentence.text, explanation.lead_in(sentence)) for sentence in explanation.sentences[2:]] == [
        ("stock was not counted;", "We found these faults:"),
        ("in two units:", "We found these faults:"),
        ("invoices were lost; and", "in two units:"),
        ("cash was missing.", "in two units:"),
        ("nobody was in charge.", "We found these faults:"),
        ("We will do better.", None),
    ]


def test_overprinted_text_is_read_once(tmp_path):
    page = [(x + shift, *rest) for x, *rest in column(LEFT + RIGHT) for shift in (0, 0.3)]
    assert sentences_of(draw_pdf(tmp_path / "a.pdf", page)) == WHOLE


def test_several_processes_read_what_one_does(tmp_path, monkeypatch):
    pages = [column([f"Sales of model {'x' * number} rose in the spring.", *LEFT, *RIGHT]) for number in range(61)]
    with pikepdf.open(draw_pdf(tmp_path / "plain.pdf", *pages)) as pdf:
        pdf.save(tmp_path / "a.pdf", encryption=pikepdf.Encryption(user="secret", owner="other"))
    documents = []
    for cores in "12":
        monkeypatch.setenv("HIERDOC_CORES", cores)
        documents.append(hierdoc.read(tmp_path / "a.pdf", password="secret"))
    assert documents[0] == documents[1]
    assert documents[1].text.count("rose in the spring") == 61
