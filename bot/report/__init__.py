"""Everything that Lapgate says to people and agents."""
