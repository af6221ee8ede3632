"""The studio's pages. Each draws on the panel, and asks the worker for what it needs."""
