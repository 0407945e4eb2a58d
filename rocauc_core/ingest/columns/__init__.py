"""What the columns mean, from their names and their values.

Each check is sure and says what it inferred, or raises a `Question`. None chooses a reading for its AUC.
`roles` picks the columns (`label`, `scores`, `amounts`); `reading` turns a model's output into a score for the
positive class (`confidence`, `score_class`, `wrapped`); `stacked` and `ids` say which rows belong together.
"""
