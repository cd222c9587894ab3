"""False claims: what the texts that Claude reads say about the repository, and is not so."""
