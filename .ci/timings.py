"""Print the seconds that each folder of tests took, and its slowest files, from a JUnit report."""

import sys
from collections import Counter, defaultdict
from xml.etree import ElementTree

seconds: dict[str, Counter[str]] = defaultdict(Counter)
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    folder, _, file = case.attrib["classname"].removeprefix("tests.").partition(".")
    seconds[folder][file] += float(case.attrib["time"])
for folder, files in sorted(seconds.items(), key=lambda item: -item[1].total()):
    slowest = ", ".join(f"{file} {time:.0f}" for file, time in files.most_common(3))
    print(f"{files.total():6.0f} s  {folder}: {slowest}")
