"""The HTTP surface: webhooks, API, dashboard and set-up page."""
