"""Clients that OpenAPI generators write, in any language: a path, and a method near it."""

from theus.frameworks.spec import Framework

_WORDS = ("localVarPath", "local_var_path", "resourcePath", "resource_path", "urlPath = ")
_RECORDS = (r"_kwargs: [dD]ict\[", r"api_client\.call_api\(", r"this\.(?:Asynchronous)?Client\.")

FRAMEWORKS = (Framework(__name__, words=_WORDS, patterns=_RECORDS, query=None),)
