parameters:
  size: 3
  scratch_gb: 20
