"""The one matcher: the paper's tables and numbers against logs, result files and notebook outputs."""
