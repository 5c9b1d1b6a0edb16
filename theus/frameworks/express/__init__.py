"""Express."""

from theus.frameworks.spec import Framework

_MAKERS = ("express(", "Router(", "express')(", 'express")(')
_CALLS = (
    ".use(",
    ".get(",
    ".post(",
    ".put(",
    ".patch(",
    ".delete(",
    ".head(",
    ".options(",
    ".all(",
)
# With the types of its parameters.
_TYPED_CALLS = (".get<", ".post<", ".put<", ".patch<", ".delete<")
_HANDED = ("app)", "app,", "router)", "router,")

FRAMEWORKS = (
    Framework(
        __name__,
        ("javascript", "typescript", "tsx"),
        (*_MAKERS, *_CALLS, *_TYPED_CALLS, *_HANDED),
        is_local=True,
    ),
)
