"""From features and ratings to estimates: models, cross-validation and analyses."""
