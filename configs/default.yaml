# The default pipeline. `--config FILE` overrides any key; docs/configuration.md lists them all.
checks:
  - code
  - writing
  - figures
  - citations
  - consistency
  - statistics
  - theory
  - literature
  - experiments
  - results
  - reproduction
