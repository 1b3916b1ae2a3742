"""One file that holds an installation, on either database and for any later release."""
