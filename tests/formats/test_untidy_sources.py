import openpyxl
import pytest

from lexicon import InputError
from lexicon.formats import read
from lexicon.records import Entry, Skipped


def senses(path):
    return [([h.word for h in r.headwords], r.gloss) for r in read([path]) if isinstance(r, Entry)]


def test_free_and_grouped_tei_entries_keep_their_words_and_their_text(tmp_path):
    (path := tmp_path / "a.tei").write_text(
        """<TEI><entryFree><orth>Katze</orth> <def>ein Tier</def></entryFree>
        <superEntry><form><orth>Schloss</orth></form><entry><sense>
          <def>ein Haus<lb/>zum <hi>Wohnen</hi><note>Anm.</note></def>
          <cit type="example"><quote>mein <oRef/> ist alt</quote></cit>
        </sense></entry></superEntry></TEI>"""
    )
    assert senses(path) == [(["Katze"], "ein Tier"), (["Schloss"], "ein Haus zum Wohnen")]
    assert list(read([path]))[-1].examples == ("mein Schloss ist alt",)


def test_a_workbooks_change_log_and_stray_notes_are_counted_and_left_out(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Term", "Definition"], ["bank", "keeps money", None, "check this"]):
        book.active.append(row)
    log = book.create_sheet("Log")
    for row in (["Date", "Term", "Description"], ["May", "bank", "Fixed a typo"]):
        log.append(row)
    book.save(path := tmp_path / "terms.xlsx")
    assert senses(path) == [(["bank"], "keeps money")]
    assert len([record for record in read([path]) if isinstance(record, Skipped)]) == 2


def test_a_json_term_is_a_headword(task_file):
    assert senses(task_file([{"Term": "dog", "gloss": "a pet"}])) == [(["dog"], "a pet")]


def test_synonyms_inflect_and_placeholders_and_levels_are_not_misread(db, tmp_path):
    rows = "Term,Definition,Synonyms\nwrite-off,a debt that is given up,charge-off\nالمستوى2,a level,N/A\n"
    (path := tmp_path / "terms.csv").write_text(rows, encoding="utf-8")
    terms = db.import_file(path, lang="en")
    assert [(sense.word, sense.via) for sense in terms.lookup("charge-offs")] == [("write-off", "synonym")]
    assert terms.lookup("المستوى2") and not terms.lookup("N/A")


def test_a_second_header_in_other_words_is_no_sense(tmp_path):
    path, top = tmp_path / "two.csv", "Term,Definition\nterm,a word of a trade\ndefinition,meaning\n"
    path.write_text(top + "Acronym,Meaning\nVAT,a tax on sales\n")
    assert [words for words, _ in senses(path)] == [["term"], ["definition"], ["VAT"]]
    assert Skipped("repeat of the header") in list(read([path]))
    path.write_text(top + "Meaning,Acronym\na tax on sales,VAT\n")
    with pytest.raises(InputError, match=r"line 4.*second header"):
        senses(path)
