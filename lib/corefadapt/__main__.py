"""`python -m corefadapt` is the command line."""

import sys

from corefadapt.tools.cli import main

if __name__ == "__main__":
    sys.exit(main())
