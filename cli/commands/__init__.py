"""The commands, by topic. Each is a few lines over the ledger and its projections."""
