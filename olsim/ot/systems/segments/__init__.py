"""Real words: strings of segments, which Gen may change, delete and insert."""
