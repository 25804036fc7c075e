- id: paperaudit
  name: paperaudit
  description: Check a paper against its code, its numbers and its references. Name the paper and --code in args.
  entry: paperaudit check
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
