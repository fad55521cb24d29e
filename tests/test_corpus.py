"""Corpus files as people save them."""

import shutil

import docx
import pandas as pd
import pytest
from reportlab.pdfgen.canvas import Canvas

from twcore import TopicloomError
from twcore.storage.corpus import read_corpus
from twcore.storage.corpus_columns import propose

TABLE = pd.DataFrame(
    {
        "id": ["007", "008", "9"],
        "party": ["NA", "None", "Démocrate"],
        "text": [
            'The treaty was signed; he said "at last", and left for the café.',
            "A second text, with a line\nbreak in the middle of it.",
            "The last one is about the déficit, and about the naïve régime.",
        ],
    }
)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
SPELLINGS = {
    "clean.csv": CSV.encode(),
    "semicolons.csv": TABLE.to_csv(index=False, sep=";").encode(),
    "tabs.tsv": TABLE.to_csv(index=False, sep="\t").encode(),
    "windows.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "commas.tsv": CSV.encode(),
    "western.csv": CSV.encode("cp1252"),
    "wide title.csv": f"Exported,by,me\n{CSV}".encode(),
    "columns.json": TABLE.to_json().encode(),
    "utf16.csv": CSV.encode("utf-16"),
    "title.csv": f"Export of speeches\n\n{CSV}".encode(),
    "padded title.csv": f"Export,,\n,,\n{CSV},,\n\n".encode(),
    "excel hint.csv": f"sep=;\n{TABLE.to_csv(index=False, sep=';')}".encode(),
    "fenced.csv": f"```csv\n{CSV}```\n".encode(),
    "gaps.csv": CSV.replace("\n008", "\n\n,,\n008").encode(),
    "headings.csv": CSV.replace("id,party,text", " ID,party ,Text").encode(),
    "other heading.csv": CSV.replace(",text", ",body").encode(),
    "lines.jsonl": TABLE.to_json(orient="records", lines=True).encode() + b"\n",
    "array.json": TABLE.to_json(orient="records", indent=1).encode(),
    "table.parquet": TABLE.to_parquet(),
    "indexed.parquet": TABLE.set_index("id").to_parquet(),
}


def as_table(corpus):
    return corpus.metadata.assign(id=corpus.ids, text=corpus.texts)[list(TABLE)]


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(name, tmp_path):
    (tmp_path / name).write_bytes(SPELLINGS[name])
    pd.testing.assert_frame_equal(as_table(read_corpus(tmp_path / name)), TABLE)


def test_a_spreadsheet_with_a_cover_sheet_a_title_and_typed_cells(tmp_path):
    typed = TABLE.assign(year=[1990, None, 2000], day=pd.to_datetime(["2020-04-03"] * 3))
    with pd.ExcelWriter(tmp_path / "a.xlsx", "openpyxl") as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="Cover")
        typed.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
        book.sheets["Data"]["B1"] = "Speeches"
    corpus = read_corpus(tmp_path / "a.xlsx")
    pd.testing.assert_frame_equal(as_table(corpus), TABLE)
    assert corpus.metadata.iloc[0].tolist() == ["NA", "1990", "2020-04-03"]


def test_a_very_long_cell(tmp_path):
    TABLE.assign(text="word, " * 100_000).to_csv(tmp_path / "a.csv", index=False)
    assert read_corpus(tmp_path / "a.csv").texts.str.len().tolist() == [600_000] * 3


@pytest.mark.parametrize("columns", [["text"], ["id", "text"]])
def test_punctuation_in_texts_is_never_taken_for_the_separator(columns, sample, tmp_path):
    for number in range(8):
        table = sample.sample(100, random_state=number)[columns].reset_index(drop=True)
        table.loc[number, "text"] = "Nothing; at all.\n" * 3000
        table.to_csv(tmp_path / "a.csv", index=False)
        assert read_corpus(tmp_path / "a.csv").texts.tolist() == table["text"].tolist()


def test_blank_lines_are_documents_only_if_the_model_counts_them(tmp_path):
    (tmp_path / "a.txt").write_text("one\ftwo\n\nthree\n")
    assert read_corpus(tmp_path / "a.txt").texts.tolist() == ["one\ftwo", "three"]
    assert read_corpus(tmp_path / "a.txt", expected_rows=3).texts.tolist() == [
        "one\ftwo",
        "",
        "three",
    ]


def test_a_frames_index_gives_the_ids():
    assert read_corpus(TABLE.drop(columns="id").iloc[[2, 0]]).ids.tolist() == ["2", "0"]
    assert read_corpus(TABLE.iloc[[2, 0]]).ids.tolist() == ["9", "007"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("id,text\n", {}, "no documents"),
        (CSV, {"text": "body"}, "no column 'body'.*'id', 'party', 'text'"),
        (CSV + "10,Whig,unquoted, comma\n", {}, "Row 5 .* 4 cells under a header of 3"),
        (CSV + '10,Whig,"never closed\n', {}, "unclosed quotation mark"),
        (CSV.partition("\n")[2], {}, "no header row"),
        (TABLE.set_axis(["id", "p", "a"], axis=1).assign(b=TABLE["text"]).to_csv(), {}, "'a', 'b'"),
    ],
)
def test_what_is_unclear_is_named(content, options, message, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(TopicloomError, match=message):
        read_corpus(tmp_path / "a.csv", **options)


def word_file(path, text):
    document = docx.Document()
    document.add_paragraph(text)
    row = document.add_table(1, 2).rows[0]
    row.cells[0].merge(row.cells[1]).text = "In a table"
    document.save(path)


def pdf_file(path, text):
    page = Canvas(str(path))
    page.drawString(70, 700, text)
    page.save()


def test_a_folder_or_a_zip_of_documents(tmp_path):
    folder = tmp_path / "reports"
    (folder / "2020").mkdir(parents=True)
    word_file(folder / "2020" / "r10.docx", "Café in Word")
    pdf_file(folder / "2020" / "r9.PDF", "A page")
    (folder / "notes.md").write_bytes("# Naïve\r\nline two".encode("utf-16"))
    for clutter in (".DS_Store", "~$r10.docx", "logo.png"):
        (folder / clutter).write_bytes(b"\0")
    for source in (folder, shutil.make_archive(tmp_path / "all", "zip", tmp_path, "reports")):
        corpus = read_corpus(source)
        assert corpus.ids.tolist() == ["2020/r9", "2020/r10", "notes"]
        assert corpus.texts.tolist() == ["A page", "Café in Word\nIn a table", "# Naïve\nline two"]
        assert corpus.metadata["folder"].tolist()[:2] == ["2020", "2020"]


def test_dates_that_excel_cannot_hold_are_not_lost_in_silence(tmp_path):
    TABLE.assign(day=pd.to_datetime(["1790-01-08", "1990-01-31", None])).to_excel(
        tmp_path / "a.xlsx"
    )
    with pytest.raises(TopicloomError, match="'day' of a.xlsx has dates before 1900"):
        read_corpus(tmp_path / "a.xlsx")


def test_documents_that_cannot_be_read_are_all_named(tmp_path):
    (tmp_path / "fine.txt").write_text("A text.")
    (tmp_path / "old.doc").write_bytes(b"\xd0\xcf")
    (tmp_path / "cut.docx").write_bytes(b"PK\3\4")
    pdf_file(tmp_path / "scan.pdf", "")
    with pytest.raises(
        TopicloomError, match="cut.docx .* old.doc is not a Word .* scan.pdf has no text"
    ):
        read_corpus(tmp_path)


def test_columns_are_proposed():
    table = TABLE.set_axis(["Answer_ID", "party", "reply"], axis=1).assign(when="03/04/2020", n=1)
    assert propose(table) == {
        "text": "reply",
        "id": "Answer_ID",
        "time": "when",
        "groups": ["party", "n"],
    }


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.tsv", "text\nwar, peace\ntax, debt\n", ["war, peace", "tax, debt"]),
        ("a.tsv", 'id\ttext\n1\t"Open quote\n2\tshut" it\n', ['"Open quote', 'shut" it']),
        ("a.csv", "text\nwar; peace\ntax\n", ["war; peace", "tax"]),
        ("a.csv", '"text"\n"1","war"\n"2","tax"\n', ["war", "tax"]),
        (
            "a.csv",
            "text\nOù est la fenêtre? A educação custa £5.\n",
            ["Où est la fenêtre? A educação custa £5."],
        ),
    ],
)
def test_narrow_and_unquoted_files(name, content, texts, tmp_path):
    (tmp_path / name).write_bytes(content.encode("cp1252"))
    assert read_corpus(tmp_path / name).texts.tolist() == texts


def test_a_table_beside_a_readme_is_the_corpus_and_beside_documents_is_unclear(tmp_path):
    for name, content in {"a.csv": CSV, "README.md": "About", "LICENSE.txt": "Free"}.items():
        (tmp_path / name).write_text(content)
    assert len(read_corpus(tmp_path)) == 3
    (tmp_path / "letter.txt").write_text("Dear all")
    with pytest.raises(TopicloomError, match="there are both"):
        read_corpus(tmp_path)
