"""The report and the local page, which share their templates, style and script."""
