"""The database: deliveries, subjects and their ledgers."""
