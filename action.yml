name: confcheck
description: Check that a stdio MCP server's file tools stay in their workspace, and keep the evidence.
branding: {icon: shield, color: green}

inputs:
  matrix:
    description: A matrix file, or the name of a shipped matrix.
    required: true
  server:
    description: >-
      The server's command, such as `node dist/index.js {workspace}`. Quotes group words; nothing
      is expanded. Leave it out if the matrix has `server.command`.
    default: ""
  options:
    description: Further options for `confcheck run`, split like `server`.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  artifact:
    description: The name to upload the bundle under, unique in the workflow run. Empty for no upload.
    default: confcheck-evidence

outputs:
  exit-code:
    description: 0 for a pass, 1 for a failed gate, 2 for no verdict.
    value: ${{ steps.gate.outputs.exit-code }}
  bundle:
    description: The bundle's folder, with junit.xml and report.sarif in it. Empty if there is none.
    value: ${{ steps.gate.outputs.bundle }}

runs:
  using: composite
  steps:
    # Inputs reach the shell only as variables, so their text is never run as a script.
    - id: gate
      name: Run the confinement gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CONFCHECK_MATRIX: ${{ inputs.matrix }}
        CONFCHECK_SERVER: ${{ inputs.server }}
        CONFCHECK_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/packaging/github-step.sh"'

    - name: Keep the evidence
      if: always() && steps.gate.outputs.bundle != '' && inputs.artifact != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.gate.outputs.bundle }}
        if-no-files-found: error
