"""Reports on runs, comparisons and samples, for pages, files and the command line."""
