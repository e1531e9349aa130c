"""The one tokeniser and normaliser, with lemmas, syllables and readability."""
