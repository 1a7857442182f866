"""Runs the same scenarios on this library and on Java Netty, and compares their traces."""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from fnmatch import fnmatchcase
from pathlib import Path

from .compare import Comparison, Verdict
from .drivers import RELEASES, Driver, can_run, start_java, start_ours
from .scenario import ConformanceError, Family, Scenario, load_families


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/conformance/run", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], metavar="FAMILY[/NAME]", help="what to run, with wildcards")
    add("--netty", action="append", help=f"{' or '.join(RELEASES)} or a class path; may be repeated, oldest first")
    add("--seed", type=int, default=1, help="of the generated scenarios (default: 1)")
    add("--generated", type=int, help="how many to generate for each family (default: the family's own number)")
    add("--config", help="Bazel configuration of the C++ driver, such as asan")
    add("--explain", type=int, default=5, help="how many failures to explain for each family (default: 5)")
    add("--whole", action="store_true", help="explain a generated failure without cutting it down")
    add("--show", action="store_true", help="print every driver's trace instead of comparing")
    return parser.parse_args()


def select(family: Family, options: argparse.Namespace) -> list[Scenario]:
    patterns = [pattern if "/" in pattern else f"{pattern}/*" for pattern in options.patterns]
    if not any(fnmatchcase(family.name, pattern.partition("/")[0]) for pattern in patterns):
        return []
    scenarios = [*family.written, *family.generate(options.seed, options.generated)]
    return [each for each in scenarios if any(fnmatchcase(str(each), pattern) for pattern in patterns)]


def check(family: Family, scenarios: list[Scenario], comparison: Comparison, options: argparse.Namespace) -> bool:
    tallies: dict[str, Counter[Verdict]] = {}
    failures = 0
    for scenario in scenarios:
        outcome = comparison.judge(scenario)
        tallies.setdefault("generated" if scenario.generated else "written", Counter())[outcome.verdict] += 1
        if outcome.verdict is Verdict.FAILED and (failures := failures + 1) <= options.explain:
            outcome = comparison.shrink(scenario, outcome) if scenario.generated and not options.whole else outcome
            print(f"FAILED {scenario}: {outcome.explanation}\n", flush=True)
    for kind, tally in tallies.items():
        parts = ", ".join(f"{tally[verdict]:,} {verdict.value}" for verdict in Verdict if tally[verdict])
        print(f"{family.name}: {tally.total():,} {kind}: {parts}")
    noticed = comparison.notices_plant(family)
    print(f"{family.name}: planted {' -> '.join(family.plant)}: {'noticed' if noticed else 'NOT NOTICED'}", flush=True)
    return noticed and failures == 0


def show(scenarios: list[Scenario], drivers: list[Driver]) -> None:
    for scenario in scenarios:
        for driver in drivers:
            print(f"# {scenario} on {driver.name}", *scenario.render(driver.run(scenario)), sep="\n")


def run(options: argparse.Namespace, resources: ExitStack) -> bool:
    chosen = [(family, scenarios) for family in load_families().values() if (scenarios := select(family, options))]
    if not chosen:
        raise ConformanceError(f"no scenario matches {' '.join(options.patterns)}")
    releases = options.netty or RELEASES
    if too_new := [family.name for family, _ in chosen if not any(can_run(netty, family) for netty in releases)]:
        raise ConformanceError(f"these families need Netty 4.2: {' '.join(too_new)}")
    scratch = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="netty_cpp_conformance.")))
    ours = resources.enter_context(closing(start_ours(options.config, scratch)))
    nettys = [
        resources.enter_context(closing(start_java(netty, families, scratch / f"classes{number}")))
        for number, netty in enumerate(releases)
        if (families := [family for family, _ in chosen if can_run(netty, family)])
    ]
    passed = True
    for family, scenarios in chosen:
        able = [netty for netty in nettys if can_run(netty.name, family)]
        if options.show:
            show(scenarios, [ours, *able])
        else:
            passed &= check(family, scenarios, Comparison(ours, able), options)
    return passed


def main() -> None:
    options = parse_options()
    try:
        with ExitStack() as resources:
            passed = run(options, resources)
    except ConformanceError as error:
        sys.exit(f"tests/conformance/run: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"tests/conformance/run: {error.cmd[0]} failed with status {error.returncode}")
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0 if passed else 1)


main()
