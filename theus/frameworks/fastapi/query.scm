((call function: [(identifier) (attribute)] @_class) @call.router
 (#match? @_class "(FastAPI|Starlette|Router)$"))
((class_definition superclasses: (argument_list) @_bases) @read.subclass
 (#match? @_bases "(FastAPI|Starlette|Router)\\b"))
((class_definition name: (identifier) @_name) @read.subclass
 (#match? @_name "(FastAPI|Starlette|Router)$"))
((call function: (attribute attribute: (identifier) @_name)) @call.registration
 (#any-of? @_name
   "include_router" "mount" "add_api_route" "add_route" "add_api_websocket_route"
   "add_websocket_route" "api_route" "route" "websocket" "websocket_route"
   "get" "post" "put" "patch" "delete" "head" "options" "trace"))
