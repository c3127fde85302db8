"""One file per kind of measure: its names, explanation, citation and arithmetic."""
