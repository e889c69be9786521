name: mihenk
description: Compare a variant with its state on the base branch, comment the verdict, and gate on it.

inputs:
  variant:
    description: The variant to compare.
    default: baseline
  baseline:
    description: What to compare it with. Default, the same variant at the pull request's base commit.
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
    description: adopt, reject, trade-off, not-shown or contradicted (by the holdout); empty when there is none.
    value: ${{ steps.compare.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: restore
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
        BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        REQUIRE: ${{ inputs.require }}
        MAX_COST: ${{ inputs.max-cost }}
      run: |
        if [ -z "$BASELINE" ]; then
          git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin "$BASE"
          BASELINE="$VARIANT@$BASE"
        fi
        flags=(--json)
        [ -z "$REQUIRE" ] || flags+=(--require "$REQUIRE")
        [ -z "$MAX_COST" ] || flags+=(--max-cost "$MAX_COST")
        result="$RUNNER_TEMP/mihenk.json"
        report="$RUNNER_TEMP/mihenk.md"
        code=0
        npx --no -- mihenk compare "${flags[@]}" -- "$BASELINE" "$VARIANT" > "$result" || code=$?
        field() { node -p 'require(process.argv[1])[process.argv[2]]' "$result" "$1"; }
        if [ -s "$result" ]; then
          npx --no -- mihenk report "$report" --id "$(field id)"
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
    - if: always()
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
        KEY: ${{ inputs.directory }} ${{ inputs.variant }}
      run: npx --no -- mihenk comment "$RUNNER_TEMP/mihenk.md" --pull-request "$NUMBER" --key "$KEY"

    - id: gate
      shell: bash
      env:
        CODE: ${{ steps.compare.outputs.code }}
      run: exit "$CODE"
