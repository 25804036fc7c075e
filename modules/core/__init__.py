"""What every room shares: records, configuration, anchors, numbers, errors and process plumbing."""
