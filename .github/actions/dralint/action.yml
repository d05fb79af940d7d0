name: dralint
description: Check Kubernetes manifests that ask for devices, and annotate the findings.
inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  args:
    description: Further options for dralint check, separated by spaces.
    default: ""
  sarif-file:
    description: Also write SARIF to this file. Its folder is made if it is missing.
    default: ""
  usage:
    description: If true, put the devices that the manifests ask for in the job summary.
    default: "false"
  usage-args:
    description: Further options for dralint usage, separated by spaces, such as --since HEAD^.
    default: ""
runs:
  using: composite
  steps:
    - name: Install dralint
      shell: bash
      run: |
        # Without -I, a venv.py in the repository would be run in place of Python's own.
        python3 -I -m venv "$RUNNER_TEMP/dralint"
        "$RUNNER_TEMP/dralint/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../../.."
    - name: Check
      shell: bash
      env:
        DRALINT_PATHS: ${{ inputs.paths }}
        DRALINT_ARGS: ${{ inputs.args }}
        DRALINT_SARIF: ${{ inputs.sarif-file }}
      run: |
        read -r -d '' -a args <<< "$DRALINT_ARGS" || true
        IFS=$'\n' read -r -d '' -a paths <<< "$DRALINT_PATHS" || true
        check() { "$RUNNER_TEMP/dralint/bin/dralint" check "${args[@]}" "$@" -- "${paths[@]}"; }
        sarif_status=0
        if [ -n "$DRALINT_SARIF" ]; then
          check --format sarif --output "$DRALINT_SARIF" > /dev/null || sarif_status=$?
        fi
        status=0
        check --format github || status=$?
        if [ "$sarif_status" -gt "$status" ]; then
          echo "::error title=dralint::The SARIF report failed. The reason is in the log of this step."
          exit "$sarif_status"
        fi
        exit "$status"
    - name: Summarise the usage
      if: ${{ !cancelled() && inputs.usage == 'true' }}
      shell: bash
      env:
        DRALINT_PATHS: ${{ inputs.paths }}
        DRALINT_ARGS: ${{ inputs.usage-args }}
      run: |
        read -r -d '' -a args <<< "$DRALINT_ARGS" || true
        IFS=$'\n' read -r -d '' -a paths <<< "$DRALINT_PATHS" || true
        "$RUNNER_TEMP/dralint/bin/dralint" usage "${args[@]}" --format markdown -- "${paths[@]}" >> "$GITHUB_STEP_SUMMARY"
