"""The Fit page: its form, its background job, and what is shown of a fitted model."""
