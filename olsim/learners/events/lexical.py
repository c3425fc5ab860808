"""The events of learning a lexicon."""
