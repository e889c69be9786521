name: mihenk
description: Compare a variant with its state on the base branch, comment the verdict, and gate on it.

inputs:
  variant:
    description: The variant to compare.
    default: baseline
  baseline:
    description: What to compare it with. Default, the same variant at the base commit, or else on the default branch.
    default: ""
  results:
    description: A file of results to judge in place of a variant. "baseline" then names the other file.
    default: ""
  require:
    description: no-harm, not-worse or adopt. Empty never fails on a verdict.
    default: no-harm
  directory:
    description: The folder with mihenk.yaml.
    default: .
  max-cost:
    description: US dollars that the comparison may spend. Default, the project's setting.
    default: ""
  token:
    description: A token that may write pull-request comments. Empty posts none.
    default: ${{ github.token }}

outputs:
  verdict:
    description: adopt, reject, trade-off, not-shown, contradicted (by the holdout) or skipped; empty when the comparison failed.
    value: ${{ steps.compare.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: restore
      if: inputs.results == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.directory }}/.mihenk
        key: mihenk-${{ inputs.directory }}-${{ inputs.variant }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: mihenk-${{ inputs.directory }}-${{ inputs.variant }}-

    - id: compare
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        VARIANT: ${{ inputs.variant }}
        BASELINE: ${{ inputs.baseline }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        # GitHub gives no secrets to a pull request from a fork, or from Dependabot.
        NO_SECRETS: ${{ github.event.pull_request.head.repo.fork && github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]' }}
        RESULTS: ${{ inputs.results }}
        REQUIRE: ${{ inputs.require }}
        MAX_COST: ${{ inputs.max-cost }}
      run: |
        result="$RUNNER_TEMP/mihenk.json"
        report="$RUNNER_TEMP/mihenk.md"
        log="$RUNNER_TEMP/mihenk.log"
        skip() {
          printf '### Skipped\n\n%s\n' "$1" | tee "$report" >> "$GITHUB_STEP_SUMMARY"
          echo "::notice title=mihenk skipped the comparison::$1"
          printf 'verdict=skipped\ncode=0\n' >> "$GITHUB_OUTPUT"
          exit 0
        }
        has() { git cat-file -e "$1^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin "$1" 2>/dev/null; }
        if [ -n "$RESULTS" ]; then
          [ -n "$BASELINE" ] || { echo '::error::"results" needs "baseline", the file to compare it with.'; exit 2; }
          VARIANT="$RESULTS"
        elif [ -z "$BASELINE" ]; then
          # A new branch, a forced push and a run by schedule or by hand have no commit before them.
          if [ -z "${BASE//0/}" ] || ! has "$BASE"; then
            git fetch --quiet --depth=1 origin HEAD
            BASE=$(git rev-parse FETCH_HEAD)
            [ "$BASE" != "$(git rev-parse HEAD)" ] ||
              skip 'This is the latest commit of the default branch, so there is no base. To compare anyway, give the input "baseline".'
          fi
          BASELINE="$VARIANT@$BASE"
          from_base=true
        fi
        flags=(--json --report "$report")
        [ -z "$REQUIRE" ] || flags+=(--require "$REQUIRE")
        [ -z "$MAX_COST" ] || flags+=(--max-cost "$MAX_COST")
        code=0
        { npx --no -- mihenk compare "${flags[@]}" -- "$BASELINE" "$VARIANT" 2>&1 > "$result" | tee "$log" >&2; } || code=$?
        if [ "$code" = 2 ] && [ -n "$from_base" ] && grep -q 'mihenk.yaml: .* in that revision' "$log"; then
          # A misspelt variant is missing from the base too, and must not pass.
          if npx --no -- mihenk run --dry-run -- "$VARIANT" > /dev/null; then
            skip 'The base commit does not have this variant yet. Later changes will be compared with it.'
          fi
        elif [ "$code" = 2 ] && [ "$NO_SECRETS" = true ] && grep -q 'in the environment or in .env' "$log"; then
          skip 'This run has no secrets, so the model cannot be called. To compare, push its commits to a branch of this repository.'
        fi
        field() { node -p 'require(process.argv[1])[process.argv[2]]' "$result" "$1"; }
        if [ "$code" -le 1 ] && [ -s "$result" ]; then
          verdict=$(field verdict)
          [ "$(field holdout)" != contradicted ] || verdict=contradicted
          echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        else
          # An earlier verdict must not stand for this commit.
          printf '### No verdict\n\nThe comparison ended with exit code %s. The job log says why.\n' "$code" > "$report"
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        echo "code=$code" >> "$GITHUB_OUTPUT"

    # Saved whatever happened, since the replies are paid for.
    - if: always() && inputs.results == ''
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.directory }}/.mihenk
        key: ${{ steps.restore.outputs.cache-primary-key }}

    - id: comment
      if: inputs.token != '' && github.event.pull_request.number
      # A pull request from a fork gets a token that cannot comment; the gate must still decide.
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        KEY: ${{ inputs.directory }} ${{ inputs.results || inputs.variant }}
      run: npx --no -- mihenk comment "$RUNNER_TEMP/mihenk.md" --pull-request "$NUMBER" --key "$KEY"

    - id: gate
      shell: bash
      env:
        CODE: ${{ steps.compare.outputs.code }}
      run: exit "$CODE"
