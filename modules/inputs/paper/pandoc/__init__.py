"""What Pandoc reads for us: Word, Quarto, R Markdown and its own Markdown."""
