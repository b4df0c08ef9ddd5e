"""Terms, privacy, returns and contact, which staff write in the admin."""
