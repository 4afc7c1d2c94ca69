# A suite with rubric checks: the judge's key, and its verdicts kept between runs.
name: evalgate

on:
  pull_request:
  merge_group:
  # Pull requests can restore a cache that was saved on the default branch.
  push:
    branches: [main]

permissions: {}

concurrency:
  group: evalgate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  evalgate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # A saved cache never changes, so each run saves a new one and restores the latest.
      - uses: actions/cache/restore@v6
        id: verdicts
        with:
          path: ${{ runner.temp }}/evalgate-cache
          key: evalgate-judge-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: evalgate-judge-

      # Give the key to this step alone: it signs the cache, and this step runs no code from the checkout.
      - uses: OWNER/evalgate@v1
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          EVALGATE_CACHE_DIR: ${{ runner.temp }}/evalgate-cache

      # Also after a failure, so that running a blocked job again cannot buy a new verdict.
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: ${{ runner.temp }}/evalgate-cache
          key: ${{ steps.verdicts.outputs.cache-primary-key }}
