#!/usr/bin/env python3
"""Runs clang-tidy on sources merged into a few units.

Most of its time goes on the headers that every source shares, so a unit of ten costs little more than one.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [ROOT / name for name in ("tests", "examples", "bench")]
SOURCES_IN_UNIT = 12
INCLUDE = re.compile(r'^#include ([<"])([^>"]+)[>"]', re.MULTILINE)


def commands(default_flags):
    """The flags of each source. A source that another project or a test builds gets the default ones."""
    flags = {path: default_flags for folder in FOLDERS for path in sorted(folder.rglob("*.cpp"))}
    for entry in json.loads((ROOT / "build/lint/compile_commands.json").read_text()):
        if Path(entry["file"]) in flags:
            words = shlex.split(entry["command"])
            flags[Path(entry["file"])] = tuple(words[1 : words.index("-o")])
    # Without ISPC, nothing writes the header that this one includes.
    flags.pop(ROOT / "bench/peers/ispc_kernels.cpp")
    return flags


def way_to_merge(text):
    """Sources are kept apart by a namespace around each, unless they add to a namespace of their own."""
    before_last_include = text[: text.rfind("#include")]
    if re.search(r"^#\s*(if|define)|^namespace", before_last_include, re.MULTILINE):
        return "alone"
    if re.search(r'^(namespace \w|template <>|extern "C"|void bench::)', text, re.MULTILINE):
        return "alone" if re.search(r"\bdescribe\(Suite& suite\) \{|^int main", text, re.MULTILINE) else "bare"
    return "wrapped"


def units(flags):
    groups = defaultdict(list)
    for path, words in flags.items():
        way = way_to_merge(path.read_text())
        groups[words, way, {"alone": path, "bare": path.parent}.get(way)].append(path)
    for (words, way, _), paths in groups.items():
        count = -(-len(paths) // SOURCES_IN_UNIT)
        yield from ((paths[start::count], words, way) for start in range(count))


def merged_text(paths, way):
    if way == "bare":
        return "".join(f'#include "{path}"\n' for path in paths)
    # Headers come first, so that they stay outside the namespaces.
    includes = {}
    for path in paths:
        for bracket, name in INCLUDE.findall(path.read_text()):
            beside = path.parent / name
            includes[f'"{beside}"' if bracket == '"' and beside.exists() else f"<{name}>"] = None
    return "".join(f"#include {name}\n" for name in includes) + "".join(
        f'namespace source_{index} {{\n#include "{path}"\n}}\n' for index, path in enumerate(paths)
    )


def tidy(program, path, flags):
    """What clang-tidy has against one file; empty if nothing."""
    command = [program, "--quiet", f"--config-file={ROOT}/.clang-tidy", path, "--", *flags]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout or result.stderr or f"{program} crashed on {path}\n"


def tidy_unit(program, index, paths, flags, way):
    if len(paths) == 1:
        return tidy(program, paths[0], flags)
    unit = ROOT / f"build/ci/unit_{index}.cpp"
    unit.write_text(merged_text(paths, way))
    # In a namespace, main() is no longer allowed to end without a return.
    report = tidy(program, unit, (*flags, "-Wno-return-type"))
    if "[clang-diagnostic-error]" not in report:
        return report
    print(f"{unit} does not compile, so its sources are checked one by one, which is slower", flush=True)
    return "".join(tidy(program, path, flags) for path in paths)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--program", "--jobs", "--only", "--library"):
        parser.add_argument(option, required=True)
    parser.add_argument("flags", nargs="+")
    options = parser.parse_args()

    default_flags = (*options.flags, "-Itests", "-Iexamples", "-Ibench", "-DCL_TARGET_OPENCL_VERSION=120")
    chosen = {path: flags for path, flags in commands(default_flags).items() if re.search(options.only, str(path))}
    work = sorted(units(chosen), key=lambda unit: -len(unit[0]))
    if re.search(options.only, "library"):
        work.insert(0, ([ROOT / options.library], tuple(options.flags), "alone"))
    if not work:
        sys.exit(f"no source matches {options.only}")

    with ThreadPoolExecutor(int(options.jobs)) as pool:
        reports = list(pool.map(lambda job: tidy_unit(options.program, job[0], *job[1]), enumerate(work)))
    sys.exit("".join(reports) or None)


main()
