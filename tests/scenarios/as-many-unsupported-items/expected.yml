# A failing grounding check stays as bad.
exit: 0
