"""Targets, deployments, and the runs that workers carry out."""
