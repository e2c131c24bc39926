"""How the scripts end when a file cannot be used."""

import sys
from collections.abc import Callable


def run_reporting_failures(main: Callable[[], None]) -> None:
    try:
        main()
    except (OSError, ValueError) as error:
        print(f"{sys.argv[0]}: {error}", file=sys.stderr)
        sys.exit(2)
