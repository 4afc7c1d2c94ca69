import pytest
from hypothesis import given, settings

from evalgate.reports import gfm
from tests.reports.inspection import Rendered, assert_inert
from tests.reports.strategies import FRAGMENTS, hostile


@pytest.mark.parametrize(
    ("message", "markdown"),
    [
        ("The answer says “90 minutes”, which is wrong.", "The answer says `90 minutes`, which is wrong."),
        ("It doesn't pass 3/5 (60%), down -0.5.", "It doesn't pass 3/5 (60%), down -0.5."),
        ("Ask @octocat about #12.", "Ask `@octocat` about `#12`."),
        ("Edit evalgate.yml (see GH-7).", "Edit `evalgate.yml` (see `GH-7`)."),
        ("At commit 0123abc, or deadbeef.", "At commit `0123abc`, or `deadbeef`."),
        ("It says “he said “no” twice”.", "It says `he said “no” twice`."),
        ("“one”“two”", "`one` `two`"),
        ("It says “”.", "It says `(empty)`."),
        ("1. Not a list", "`1.` Not a list"),
        ("Grüße aus Köln", "Grüße aus Köln"),
    ],
)
def test_prose(message, markdown):
    assert gfm.prose(message) == markdown


@pytest.mark.parametrize("text", ["a", "`", "a``b`", " a ", "a | b", "\\", "<b>*x*</b>", "$x$", "&amp;"])
def test_code_shows_the_text_itself(text):
    assert Rendered(gfm.code(text)).inside("code") == [text]


def test_long_text_is_cut_before_it_is_wrapped():
    assert gfm.code("x" * 50, limit=5) == "`xxxx…`"
    assert gfm.fenced("x" * 50, limit=5) == "```text\nxxxx…\n```"


def test_a_block_keeps_its_lines_and_cannot_be_closed_from_inside():
    assert Rendered(gfm.fenced("one\r\n```\n@two")).inside("pre") == ["one\n```\n@two\n"]


def test_no_pair_of_fragments_gets_through_prose():
    assert_inert("\n\n".join(gfm.prose(f"{one}{other} “@x”") for one in FRAGMENTS for other in FRAGMENTS))


@settings(max_examples=300)
@given(hostile, hostile)
def test_every_helper_is_inert(one, other):
    for markdown in (gfm.code(one), gfm.fenced(one), gfm.prose(one), f"- {gfm.prose(one)} {gfm.code(other)}"):
        assert_inert(markdown)


@settings(max_examples=300)
@given(hostile, hostile)
def test_a_table_keeps_its_shape(one, other):
    markdown = gfm.table(["One", "Other", "Last"], [[gfm.code(one), gfm.prose(other), "end"]])
    assert_inert(markdown)
    assert Rendered(markdown).inside("td")[-1] == "end"
