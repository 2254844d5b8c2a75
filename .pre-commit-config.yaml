# `toolkiln` must be on the PATH. To commit a change that is meant to break agents: SKIP=toolkiln-diff git commit
repos:
  - repo: local
    hooks:
      - id: toolkiln-check
        name: The packages are current
        entry: toolkiln generate --check
        language: system
        pass_filenames: false
        # A filter on file names would miss a commit that only deletes.
        always_run: true
      - id: toolkiln-diff
        name: What changed for agents
        entry: scripts/diff-packages origin/main
        language: system
        pass_filenames: false
        files: ^generated/
