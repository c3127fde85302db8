"""Each kind of file as rows of cells, before anything is known of what they mean."""
