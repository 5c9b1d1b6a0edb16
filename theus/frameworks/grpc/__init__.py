"""gRPC: `.proto` files, and the servers and stubs of any language."""

from theus.frameworks.spec import Framework

_WORDS = ("grpc", "Grpc", "GRPC", "pb.", "pb2", "_pb", "tonic::")

FRAMEWORKS = (
    Framework(__name__, words=("rpc",), path=r"\.proto$", query=None),
    Framework(__name__, words=_WORDS, path=r"(?<!\.proto)$", query=None),
)
