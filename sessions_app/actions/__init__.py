"""Every write is a named action here. Pages, jobs and the command line all call these."""
