"""Builds the LibreOffice Calc extension from the functions' declarations."""

import json
from importlib import metadata
from string import Template
from typing import BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from xl_logit.addin_sources import source
from xl_logit.functions.declaration import Declaration
from xl_logit.udfs import FUNCTIONS


def write_oxt(file: BinaryIO, python: str) -> None:
    """`python` is the interpreter that has xl-logit installed; any version, not Calc's own."""
    functions = FUNCTIONS.values()
    settings = {"python": python, "methods": {_method(f): f.name for f in functions}}
    parts = {
        "META-INF/manifest.xml": source("calc", "manifest.xml"),
        "description.xml": _filled("description.xml", version=metadata.version("xl-logit")),
        "functions.idl": _filled("functions.idl", methods="\n".join(map(_signature, functions))),
        "functions.xcu": _filled("functions.xcu", functions="".join(map(_help, functions))),
        "extension.py": source("calc", "extension.py"),
        "settings.json": json.dumps(settings),
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as package:
        for name, text in parts.items():
            package.writestr(name, text)


def _filled(name: str, **fields: str) -> str:
    return Template(source("calc", name)).substitute(fields)


def _method(function: Declaration) -> str:
    """Saved documents call the function by this name, so it must never change."""
    return function.name.replace("_", "").lower()


def _signature(function: Declaration) -> str:
    """Calc lets a formula leave out any argument of type `any`."""
    parameters = ", ".join(f"[in] any p{position}" for position in range(len(function.arguments)))
    return f"    sequence< sequence< any > > {_method(function)}({parameters});"


def _help(function: Declaration) -> str:
    parameters = "".join(
        _node(
            f"p{position}", _text("DisplayName", argument.name), _text("Description", argument.help)
        )
        for position, argument in enumerate(function.arguments)
    )
    return _node(
        _method(function),
        _text("DisplayName", function.name),
        _text("CompatibilityName", function.name),
        _text("Description", function.help),
        '<prop oor:name="Category"><value>Statistical</value></prop>',
        f'<node oor:name="Parameters">{parameters}</node>',
    )


def _node(name: str, *children: str) -> str:
    return f'\n<node oor:name="{name}" oor:op="replace">{"".join(children)}</node>'


def _text(name: str, value: str) -> str:
    return f'<prop oor:name="{name}"><value xml:lang="en-US">{escape(value)}</value></prop>'
