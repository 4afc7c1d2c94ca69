# The gate as one step of a longer job: make the answers, check them, then use the outputs.
name: release candidate

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

jobs:
  answers:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Answer the cases
        run: python answer_cases.py > candidate.jsonl # your own script
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - id: gate
        uses: OWNER/evalgate@v1
        with:
          cases: evals/cases.yml
          baseline: evals/baseline.jsonl
          candidate: candidate.jsonl
      - name: List what broke
        if: failure() && steps.gate.outputs.verdict == 'blocked'
        run: jq -r '.findings[] | select(.blocking) | [.case, .code] | @csv' "$REPORT" > broken.csv
        env:
          REPORT: ${{ steps.gate.outputs.report }}
      - uses: actions/upload-artifact@v7
        if: failure() && steps.gate.outputs.verdict == 'blocked'
        with:
          name: broken-cases
          path: broken.csv
