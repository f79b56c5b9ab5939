import pytest

from hms_dgl.errors import DataError
from hms_dgl.problems import records
from hms_dgl.problems.records import Record

FILES = [
    (
        records.read_segmented,
        '{\n "id":"1",\n "segmented_text":"有 3 个",\n "equation":"x=3",\n "ans":"3"\n}\n' * 2,
        [Record("1", "有 3 个", "x=3", "3")] * 2,
    ),
    (
        records.read_segmented,
        '[{"id": 7, "segmented_text": "add 1 , 2", "equation": "x=1+2", "ans": 3.0}]',
        [Record("7", "add 1 , 2", "x=1+2", "3.0")],
    ),
    (
        records.read_asdiv,
        '<a><Problem ID="p"><Body>Share 9 among 2.</Body><Question>Each?</Question>'
        "<Answer>4 (figs)</Answer><Formula>9/2=4 r1</Formula></Problem></a>",
        [Record("p", "Share 9 among 2. Each?", "9/2", "4")],
    ),
    (
        records.read_svamp,
        '[{"ID": "c", "Body": "If I had 4", "Question": "How many?", "Equation": "4.0", "Answer": 4.0}]',
        [Record("c", "If I had 4, How many?", "4.0", "4.0")],
    ),
    (
        records.read_masked_csv,
        "Question,Numbers,Equation,Answer\nnumber0 less number1,5.0 0.5,- number0 number1,4.5\n",
        [Record("train-0", "5 less 0.5", "5 - 0.5", "4.5")],
    ),
]


@pytest.mark.parametrize(("read", "content", "expected"), FILES)
def test_each_native_form_with_or_without_a_windows_editor(tmp_path, read, content, expected):
    path = tmp_path / "file"
    for saved in (content.encode(), content.replace("\n", "\r\n").encode("utf-8-sig")):
        path.write_bytes(saved)
        assert read(path) == expected


@pytest.mark.parametrize(("content", "cause"), [('{"id": 1}', "no 'segmented_text'"), ('{"id": ', "cannot be read")])
def test_a_broken_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_text(content)
    with pytest.raises(DataError, match=cause):
        records.read_segmented(tmp_path / "file")
