"""A driver has one function, `step(job)`, which ends by calling wait, succeed or fail."""
