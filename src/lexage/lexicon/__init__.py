"""Looking up estimates. Nothing here imports what only training needs."""
