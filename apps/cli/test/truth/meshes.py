"""Reads the PLY files of these checks."""

import numpy as np


def read_text(path):
    lines = open(path).read().splitlines()
    count = int(lines[2].split()[-1])
    rows = [line.split() for line in lines[lines.index("end_header") + 1 :]]
    return np.array(rows[:count], float), np.array(rows[count:], int)[:, 1:]


def read_binary(path):
    header, body = open(path, "rb").read().split(b"end_header\n", 1)
    elements = {}
    for words in map(str.split, header.decode().splitlines()[2:]):
        if words[0] == "element":
            fields = []
            elements[words[1]] = (int(words[2]), fields)
        elif words[1] == "list":
            fields += [("count", "u1"), ("corners", "<i4", 3)]
        else:
            fields.append((words[2], {"float": "<f4", "uchar": "u1"}[words[1]]))
    for name, (count, fields) in elements.items():
        elements[name] = np.frombuffer(body, fields, count)
        body = body[elements[name].nbytes :]
    assert not body
    return elements


def columns(records, names):
    return np.stack([records[name] for name in names], -1).astype(float)
