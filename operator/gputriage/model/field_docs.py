"""The docstrings under a model's fields.

Pydantic can read them too, but does so whenever a model is imported, which slows every command.
"""

import ast
import inspect
import itertools
from collections.abc import Iterator


def field_docs(model: type) -> Iterator[tuple[str, str]]:
    """The name and text of each field that the class itself declares with a docstring."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    for pair in itertools.pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                yield name, inspect.cleandoc(text)
