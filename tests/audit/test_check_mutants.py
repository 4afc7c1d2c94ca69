import pytest


def catches(report):
    return [(one["mutation"], one["caught_by"] and one["caught_by"]["answer"]) for one in report["check_mutants"]]


def test_only_an_example_on_the_edge_catches_a_strict_tolerance(audit):
    number = {"value": 200, "tolerance": "5%"}
    assert catches(audit("200", number=number, examples={"pass": [210], "fail": [211]})) == [
        ("check-dropped", "211"),
        ("tolerance-widened", "211"),
        ("tolerance-narrowed", "210"),
        ("bound-strict", "210"),
    ]
    report = audit("200", number=number, examples={"pass": [209], "fail": [300]})
    assert catches(report) == [
        ("check-dropped", "300"),
        ("tolerance-widened", None),
        ("tolerance-narrowed", "209"),
        ("bound-strict", None),
    ]
    assert report["check_mutants"][-1]["remedy"] == "Add a pass example at exactly 210."


def test_an_example_that_fails_two_checks_catches_neither(audit):
    report = audit("red fox", contains=["red", "fox"], examples={"fail": ["grey wolf", "red wolf"]})
    assert catches(report) == [("check-dropped", None), ("check-dropped", "red wolf")]


@pytest.mark.parametrize(
    ("pattern", "lost"),
    [
        ("cat|dog", ["cat", "dog"]),
        (r"\b(?:cat|d(o|u)g|[a|b]x)\b", ["o", "u", "cat", "d(o|u)g", "[a|b]x"]),
        (r"cat\|dog", []),
        (r"(?:(c)at|dog)\1", ["dog"]),  # without the first, the pattern would be invalid
    ],
)
def test_each_alternative_is_dropped(audit, pattern, lost):
    messages = [one["message"] for one in audit("cat", must=pattern)["check_mutants"][1:]]
    assert [message.partition(" loses ")[2] for message in messages] == [f"“{text}”." for text in lost]


def test_alternatives_are_caught_by_the_examples_that_rest_on_them(audit):
    examples = {"pass": ["a dog", "no cat"], "fail": "a dog and a rat"}
    report = audit("dog", must="dog|no", must_not={"pattern": "cat|rat", "unless": "no cat"}, examples=examples)
    assert [answer for _, answer in catches(report)] == [
        *(None, "a dog", "no cat"),
        *("a dog and a rat", None, "a dog and a rat", "no cat"),
    ]


@pytest.mark.parametrize(
    ("checks", "edge", "inside"),
    [
        ({"limits": {"cost": 0.5}}, {"cost": 0.5}, {"cost": 0.499}),
        ({"scores": {"tone": {"min": 3}}}, {"scores": {"tone": 3}}, {"scores": {"tone": 4}}),
        ({"scores": {"tone": {"max": 3}}}, {"scores": {"tone": 3}}, {"scores": {"tone": 2}}),
        ({"relevant": "b", "k": 2}, {"retrieved": ["a", "b"]}, {"retrieved": ["b", "a"]}),
    ],
)
def test_a_bound_is_made_strict(audit, checks, edge, inside):
    examples = {"pass": [{"answer": "inside", **inside}, {"answer": "edge", **edge}]}
    assert ("bound-strict", "edge") in catches(audit("x", examples=examples, **checks))
