"""JAX-RS, in Java and Kotlin, with MicroProfile's clients."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("java", "kotlin"), (".ws.rs.",), query=None),)
