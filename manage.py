#!/usr/bin/env python
import sys

from django.core.management import execute_from_command_line

from deepthink_site import use_settings

if __name__ == "__main__":
    use_settings()
    execute_from_command_line(sys.argv)
