# pre-commit splits file lists into batches and never passes a deleted file, so both hooks take no names
# and always run. An untracked file will not be in the commit, so they see tracked files only.
- id: dralint
  name: dralint
  description: Say what a cluster would do with manifests that ask for devices.
  entry: dralint check --tracked-only
  language: python
  pass_filenames: false
  always_run: true

- id: dralint-fix
  name: dralint (fix)
  description: Apply dralint's safe fixes to the staged files, and report the rest.
  entry: dralint check --tracked-only --fix --fix-staged-only
  language: python
  pass_filenames: false
  always_run: true
