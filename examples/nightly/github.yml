# A night of tri-reduce on GitHub Actions: a matrix triages and fuzzes in shards, and then one job
# merges them into a store that is kept on a branch. That job fails if a bucket is new or regressed.
#
# Copy this to .github/workflows/tri-reduce.yml, and fill in `env`.
name: tri-reduce

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

env:
  # For pip: the URL of a tri-reduce wheel, its path in this repository, or git+URL. A git URL is
  # built on the runner, which then needs tri-reduce's build dependencies.
  TRI_REDUCE_PACKAGE: ""
  TRITON_PACKAGE: triton
  # Folders in this repository: logs and reproducers to triage, and IR that compiles, to fuzz.
  # Either may be empty. Generated kernels are fuzzed in any case.
  FAILURES: ""
  SEEDS: ""
  FUZZ_SECONDS: "1800"
  # The first night creates it.
  STORE_BRANCH: tri-reduce-store

permissions: {}

# Two nights at once would report the same news twice.
concurrency:
  group: tri-reduce

defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        # From 1, with no gaps.
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - &checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &python
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - &install
        name: Install tri-reduce and Triton
        run: pip install "${TRI_REDUCE_PACKAGE:?fill it in under env}" "$TRITON_PACKAGE"
      # Starting from the store spares a shard the inputs and the reductions of earlier nights.
      - &fetch
        name: Fetch the store
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --quiet --initial-branch "$STORE_BRANCH" "$RUNNER_TEMP/store"
          cd "$RUNNER_TEMP/store"
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          found=$(git ls-remote origin "refs/heads/$STORE_BRANCH")
          [[ -z $found ]] || git pull --quiet --depth 1 origin "$STORE_BRANCH"
      # The steps' own limits leave the job time to upload what a slow step has found.
      - name: Triage
        if: env.FAILURES != ''
        timeout-minutes: 60
        run: |
          # A file counts again when its time changes, and a checkout gives each a new one. A time
          # that is made from the contents changes only with them.
          find "$FAILURES" -type f -print0 | while IFS= read -r -d '' file; do
            touch -d "@$(cksum <"$file" | cut -d ' ' -f 1)" "$file"
          done
          tri-reduce triage "$FAILURES" --store "$RUNNER_TEMP/store" --shard "$SHARD"
      - name: Fuzz
        if: ${{ !cancelled() }}
        timeout-minutes: 45
        run: |
          tri-reduce fuzz --generate ${SEEDS:+"$SEEDS"} --store "$RUNNER_TEMP/store" \
            --shard "$SHARD" --seed "$GITHUB_RUN_ID" --max-time "$FUZZ_SECONDS"
      # A store is whole at any moment, so what a failed step has found is kept.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/store
          overwrite: true
          retention-days: 1

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      # To push the store. Only the two steps that run git are given the token.
      contents: write
    steps:
      - *checkout
      - *python
      - *install
      - *fetch
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      # Each command that changes a store takes its news as reported. So the recheck runs on a copy,
      # and the one merge into the lasting store reports both what is new and what has regressed.
      - name: Gather the shards
        id: gather
        working-directory: ${{ runner.temp }}
        run: |
          mapfile -t sources < <(find store shards -maxdepth 2 -name store.json -printf '%h\n')
          code=0
          tri-reduce merge --store tonight "${sources[@]}" >/dev/null || code=$?
          # A shard that lacks events fails this step, and the rest is still kept.
          [[ ! -f tonight/store.json ]] || echo gathered=true >>"$GITHUB_OUTPUT"
          exit "$code"
      - name: Recheck
        if: ${{ !cancelled() && steps.gather.outputs.gathered }}
        timeout-minutes: 45
        working-directory: ${{ runner.temp }}
        run: tri-reduce recheck --store tonight >/dev/null
      - name: Merge, and fail if there is news
        if: ${{ !cancelled() && steps.gather.outputs.gathered }}
        working-directory: ${{ runner.temp }}
        run: |
          mkdir report
          code=0
          tri-reduce merge --store store tonight --fail-on-new --html report/bugs.html \
            --junit report/junit.xml --summary report/summary.md || code=$?
          cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
          exit "$code"
      - if: ${{ !cancelled() && steps.gather.outputs.gathered }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
          overwrite: true
      - name: Save the store
        if: ${{ !cancelled() && steps.gather.outputs.gathered }}
        working-directory: ${{ runner.temp }}/store
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git add --all
          git diff --cached --quiet || git commit --quiet --message "Add run $GITHUB_RUN_ID"
          # Someone may have marked a bucket meanwhile. Only bucket.json can conflict, and the next
          # night writes it again.
          git push --quiet origin "$STORE_BRANCH" || {
            git pull --quiet --rebase --strategy-option theirs origin "$STORE_BRANCH"
            git push --quiet origin "$STORE_BRANCH"
          }
