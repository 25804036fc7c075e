# A conference of the two sample papers, audited every night: paperaudit serve --config configs/conference.yaml
# Paths are read from this file's folder. docs/conferences.md explains each key.
conference:
  gate_priority: medium
  max_gates: 10
  served:
    - name: sample
      source: conference.csv
      out: ../paperaudit-out/sample-conference
      cron: "0 2 * * *"
      timezone: Europe/Vienna
