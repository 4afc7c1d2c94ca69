"""Text that is dense with whatever the tokeniser looks for."""

from hypothesis import strategies as st

PIECES = [
    *"0 1 2 5 7 12 24 30 000 250 2024 99999 e E x k m s T v am pm p.m. st th ½ ² ⁻ ٣ é İ ſ".split(),  # noqa: SIM905
    *"one twenty hundred million half a dozen point and or to third noon May march minus about over out of".split(),  # noqa: SIM905
    *"Monday Friday weekends daily closed step minutes °C km degrees version http:// www. .com @ Answer: ####".split(),  # noqa: SIM905
    *[r"\boxed{", r"\frac{", '{"answer":', "9am-5pm", "10:00-14:00", "[page]", "](", "**", "\n", " ", " ", " ", " "],
    *".,:-/$%^()[]{}\"'_+=\\–−",
]
SCRAPS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "])).map("".join), max_size=25).map("".join)
