((call function: [(identifier) @_name (attribute attribute: (_) @_name)]) @call.call
 (#match? @_name "^(_?((api|http|make|do|send)_)?(get|post|put|patch|delete|request)|_(call|send|fetch)|_?(call_api|api_call)|head|options|open|stream|generic|websocket_connect|\\w*Client|\\w*[sS]ession|test_client|(async_)?client_class|reverse|reverse_lazy|redirect|url_for|url_path_for)$"))
((typed_parameter . (identifier) @name type: (_) @type) @read.parameter
 (#match? @type "(Client|Session)$"))
((class_definition superclasses: (argument_list [(identifier) (attribute)] @base)) @read.subclass
 (#match? @base "(Client|Session)$"))
[(return_statement (identifier) @read.handed_on) (yield (identifier) @read.handed_on)]
