"""Spring MVC and WebFlux, in Java and Kotlin, with Feign and Spring's own clients."""

from theus.frameworks.spec import Framework

_CONTROLLERS = (
    *("springframework.web.bind.annotation", "springframework.web.service.annotation"),
    *("springframework.stereotype.Controller", "springframework.stereotype.*"),
)
_CLIENTS = (
    *("springframework.test.web", "springframework.boot.test.web", "springframework.web.client"),
    *("springframework.web.reactive.function.client", "springframework.boot.resttestclient"),
    *("RequestBuilders", "mockMvc", "estTemplate", "ebTestClient"),
)

FRAMEWORKS = (
    Framework(__name__, ("java",), _CONTROLLERS),
    Framework(__name__, ("kotlin",), _CONTROLLERS, query="kotlin.scm"),
    Framework(__name__, ("java",), _CLIENTS, query="requests.scm"),
    Framework(__name__, ("kotlin",), _CLIENTS, query="kotlin_requests.scm"),
)
