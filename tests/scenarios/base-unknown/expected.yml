# A base that cannot be found is no verdict.
exit: 2
says:
  - "no-such-branch"
  - "Fetch"
options: ["--base-ref", "no-such-branch"]
