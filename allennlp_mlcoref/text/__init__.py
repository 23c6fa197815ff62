"""Text for people and for other models. No torch, no AllenNLP."""
