"""`python -m paperaudit`."""

from paperaudit.cli.main import main

main()
