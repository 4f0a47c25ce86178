"""An analyst's questions: what explains the evidence, what to observe next, and which numbers matter."""
