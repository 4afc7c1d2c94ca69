cases: cases.yml
baseline: baseline.jsonl
candidate: candidate.jsonl
documents: docs/
watch: [app.py, settings.toml, docs/**]
record:
  python: app:answer
  latency: false  # No check reads it, and it would differ in every recording.
