"""Links amendments to their contracts as files arrive, and shows a contract as it now reads."""
