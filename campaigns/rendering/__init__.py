"""Documents made ready to read: safe markup, marked words and the most significant passage."""

from campaigns.rendering.reading import Reading, ToRead, read_document, reading_of, readings_of

__all__ = ["Reading", "ToRead", "read_document", "reading_of", "readings_of"]
