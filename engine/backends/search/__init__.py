"""Search services, one to a file. docs/web.md says how to add one."""
