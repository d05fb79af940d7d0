# Deleting one file can break another, and pre-commit never passes a deleted file. So both hooks always run, and check
# the whole project. An untracked file will not be in the commit, so they see tracked files only.
- id: dralint
  name: dralint
  description: Say what a cluster would do with manifests that ask for devices.
  entry: dralint check --tracked-only
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0 # The first with these names for the stages.

- id: dralint-fix
  name: dralint (fix)
  description: Apply dralint's safe fixes to the files that pre-commit names, and report on the whole project.
  entry: dralint check --tracked-only --fix --fix-named-only
  language: python
  # A name that begins with a hyphen would be read as an option.
  files: ^(?!-).*(\.(?i:ya?ml|json)|Kustomization)$
  require_serial: true # Otherwise pre-commit shares the names out, and each core checks the whole project.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
