"""What requests must look like, and what replies do."""
