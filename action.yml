name: paperaudit
description: Check a paper against its code and its own numbers, and mark the findings on their lines.
inputs:
  paper:
    description: The paper's file or folder.
    required: true
  code:
    description: The folder of the code. Leave it out to check the paper alone.
  supplements:
    description: Supplements, one on each line.
  config:
    description: A configuration file, such as one with an ignore list.
  decisions:
    description: An audit folder whose rejected findings are passed over.
  fail-on:
    description: The severity that fails the step (error, warning or never).
    default: error
  code-scanning:
    description: Whether to upload the findings to code scanning too.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install paperaudit
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/paperaudit"
        "$RUNNER_TEMP/paperaudit/bin/pip" install --quiet -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - id: check
      name: Check the paper
      shell: bash
      env:
        PAPER: ${{ inputs.paper }}
        CODE: ${{ inputs.code }}
        SUPPLEMENTS: ${{ inputs.supplements }}
        CONFIG: ${{ inputs.config }}
        DECISIONS: ${{ inputs.decisions }}
        FAIL_ON: ${{ inputs.fail-on }}
        CODE_SCANNING: ${{ inputs.code-scanning }}
      run: |
        check=("$RUNNER_TEMP/paperaudit/bin/paperaudit" check --fail-on "$FAIL_ON")
        check+=(${CODE:+--code "$CODE"} ${CONFIG:+--config "$CONFIG"} ${DECISIONS:+--decisions "$DECISIONS"})
        while read -r file; do check+=(${file:+--supplement "$file"}); done <<< "$SUPPLEMENTS"
        if [ "$CODE_SCANNING" = true ]; then
          sarif="$RUNNER_TEMP/paperaudit.sarif"
          "${check[@]}" --format sarif --quiet -- "$PAPER" > "$sarif" || true
          if [ -s "$sarif" ]; then echo "sarif=$sarif" >> "$GITHUB_OUTPUT"; fi
        fi
        "${check[@]}" --format github --verbose -- "$PAPER"
    - if: ${{ !cancelled() && steps.check.outputs.sarif }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: paperaudit/${{ inputs.paper }}
