"""`python -m slr_xl` is the `slr-xl` command."""

from slr_xl.cli import run

if __name__ == "__main__":
    run()
