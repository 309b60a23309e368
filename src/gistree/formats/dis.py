"""The bracketed format of the RST Discourse Treebank."""

import re

from gistree.document import Document
from gistree.tree import Node, in_preorder

_TOKEN = re.compile(r"\(\s*(Root|Nucleus|Satellite)|\(rel2par ([^)]*)\)|\(text _!(.*?)_!\)|\((?:leaf|span)[^)]*\)|(\))")


def loads(source: str) -> Document:
    texts: list[str] = []
    nodes = []
    stack: list[list] = [["", None, 0, []]]
    for role, relation, text, close in _TOKEN.findall(source):
        if role:
            stack.append([role[0], None, len(texts), []])
        elif relation:
            stack[-1][1] = relation
        elif text:
            texts.append(text.strip())
        elif close:
            unit = stack.pop()
            stack[-1][3].append(unit)
            if kids := unit[3]:
                bounds = [*(kid[2] for kid in kids), len(texts)]
                nodes.append(Node.from_children(bounds, "".join(kid[0] for kid in kids), [kid[1] for kid in kids]))
    return Document.from_edus(texts, in_preorder(nodes))
