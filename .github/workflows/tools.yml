name: Tools

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # A pull request is checked out as its merge into the base branch, which is then the first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # In your own repository, install the version of toolkiln that generated your packages.
      - name: Install toolkiln
        run: pip install .
      - name: The packages are current
        run: toolkiln generate --check
      - name: What changed for agents
        env:
          # Only the run that adding the label starts accepts the changes, so a later push is judged afresh.
          ACCEPTED: ${{ github.event.action == 'labeled' && github.event.label.name == 'agent-changes-accepted' }}
        run: |
          if [ "$ACCEPTED" = true ]; then fail_on=none; else fail_on=security,breaking; fi
          scripts/diff-packages HEAD^1 --format markdown --fail-on "$fail_on" >> "$GITHUB_STEP_SUMMARY" || {
            [ $? != 1 ] || echo "See this run's summary. If its changes are meant, add the label agent-changes-accepted."
            exit 1
          }
