"""Heat Orchestration Templates."""
