"""The command-line options that `course grade` and `course check` share."""

import argparse
import math

from course.running.kernels import Conditions


def positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return number


def add_limits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=positive,
        default=Conditions.seconds,
        metavar="SECONDS",
        help="the CPU time that one cell may take (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=positive,
        default=Conditions.gigabytes,
        metavar="GB",
        help="the memory that a notebook may add to its lesson's set-up (default: %(default)s)",
    )
