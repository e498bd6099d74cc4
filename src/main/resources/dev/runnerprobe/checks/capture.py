# Prints the value at a path in a file of JSON. Exit code 3: no JSON; 4: no value.
import json
import re
import sys


def text(value):
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def child(value, name):
    if isinstance(value, list):
        return len(value) if name == "length" else value[int(name) if name.isdigit() else name]
    return value[name]


def follow(value, segment):
    search = re.fullmatch(r"(.*?)\[([^=]+)=(.*)\]", segment, re.S)
    if not search:
        return child(value, segment)
    field, key, wanted = search.groups()
    items = value if field == "$" else child(value, field)
    return [each for each in items if isinstance(each, dict) and key in each and text(each[key]) == wanted][0]


try:
    with open(sys.argv[1], encoding="utf-8-sig") as source:
        found = json.load(source)
except ValueError:
    sys.exit(3)
try:
    found = json.loads(found["content"][0]["text"])
except (LookupError, TypeError, ValueError):
    pass  # It is no MCP reply.
try:
    for part in re.findall(r"(?:\[[^\]]*\]|[^.])+", sys.argv[2]):
        found = follow(found, part)
except (LookupError, TypeError):
    sys.exit(4)
if found is None:
    sys.exit(4)
sys.stdout.buffer.write(text(found).encode("utf-8", "replace"))
