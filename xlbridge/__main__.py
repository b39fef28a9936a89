"""`python -m xlbridge` is the `xlbridge` command."""

from xlbridge.cli.commands import main

if __name__ == "__main__":
    main()
