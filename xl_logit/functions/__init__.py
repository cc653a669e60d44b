"""What stands behind the worksheet functions: ranges in, labelled tables out."""
