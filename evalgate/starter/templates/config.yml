# yaml-language-server: $$schema=./$schemas/config.schema.json
cases: $cases
# The answers to compare with. To use the candidate as it is on the base branch instead, delete this line and the file.
baseline: $baseline
# The answers under review. Write them again whenever the application changes.
candidate: $candidate
$waivers
# Let "evalgate record" write the candidate, and refuse answers that are older than the prompts:
# record:
#   command: python app.py
# watch: [prompts/**]
