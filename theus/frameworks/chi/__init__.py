"""chi."""

from theus.frameworks.spec import Framework

# A router in a struct's field is used in files that do not import chi.
_ROUTE = r'\.(?:Get|Post|Put|Patch|Delete|Handle|HandleFunc|Route|Mount)\("/'
_METHOD = r'\.Method(?:Func)?\((?:"[A-Z]|http\.)'

FRAMEWORKS = (
    Framework(__name__, ("go",), ("go-chi/chi", "pressly/chi"), patterns=(_ROUTE, _METHOD)),
)
