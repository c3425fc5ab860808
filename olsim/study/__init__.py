"""What is concluded from a log: measures, comparisons, verdicts and explanations."""
