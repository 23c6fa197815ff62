"""Translation, pair analysis, tables and plots."""
