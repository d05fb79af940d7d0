"""Runs a template on values that are written as YAML."""

from dralint.go_template.budget import Budget
from dralint.go_template.evaluator import Dialect, render
from dralint.go_template.lexer import Delimiters
from dralint.source.parsing.parser import parse
from dralint.source.text import Source


def run(template, values="{}", *, strict=False):
    (data,) = parse(Source("/values.yaml", values)).roots
    return render(template, data, Dialect(Delimiters(), {}, refuses_missing_keys=strict), Budget())
