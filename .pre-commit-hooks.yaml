- id: fingerprint-check
  name: fingerprint apply --check
  description: Fails when CLAUDE.md, a skill or the spec's page has drifted from the memory spec.
  # pre-commit installs its own copy of the tool, which the local hooks rightly do not call.
  entry: fingerprint apply --check --committed
  language: python
  pass_filenames: false
  # `memory_dir` can be anywhere, and deleting a generated file is drift too.
  always_run: true
