"""Documents, the passages and quotes cut from them, and the judges that weigh those."""
