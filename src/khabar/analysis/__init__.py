"""What is learnt from each text once, for topics, stories, summaries and the report to share."""
