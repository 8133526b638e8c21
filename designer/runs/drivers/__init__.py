"""A driver has one function, `step(job)`, which ends by calling wait, succeed or fail.

They are `rehearsal`, `heat` (with `previewing` and `watching`) and `ssh` (with `performing`).
"""
