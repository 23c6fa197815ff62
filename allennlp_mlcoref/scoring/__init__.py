"""The coreference metrics, on clusters. No torch, no AllenNLP."""
