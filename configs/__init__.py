"""Default pipeline, salience anchors and vocabularies, shipped as package data."""
