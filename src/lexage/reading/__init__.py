"""Scoring texts for young readers, and finding the words that are too hard."""
