"""`report.html`: one file that needs no server or network."""
