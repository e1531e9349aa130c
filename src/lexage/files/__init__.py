"""Reading and writing: tables, documents and saved models."""
