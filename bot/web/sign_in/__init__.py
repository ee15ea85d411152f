"""Who may see the dashboard: people who sign in with GitHub, and whoever bears the API token."""
