import sys

from hashee_codec.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
