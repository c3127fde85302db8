"""The formats that topics and documents share, each read as a line number and named values."""
