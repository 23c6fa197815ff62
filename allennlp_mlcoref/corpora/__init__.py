"""Documents and their file formats. No torch, no AllenNLP."""
