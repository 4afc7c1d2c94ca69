"""Run once while the image is built: imports whatever evalgate imports anywhere, which leaves its bytecode behind."""

import ast
import py_compile
from importlib import import_module
from pathlib import Path

import evalgate

package = Path(evalgate.__file__).parent
for source in sorted(package.rglob("*.py")):
    if source.name == "__main__.py":
        py_compile.compile(str(source))
        continue
    import_module(".".join(source.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"))
    # Rare paths import inside functions.
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            for alias in node.names:
                import_module(alias.name)
        elif isinstance(node, ast.ImportFrom) and node.module and node.module != "_typeshed":
            __import__(node.module, fromlist=[alias.name for alias in node.names])

# The standard library loads these by name, on first use.
for name in ("runpy", "encodings.idna", "encodings.utf_8_sig"):
    import_module(name)
