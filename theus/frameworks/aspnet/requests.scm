((invocation_expression function: (_) @_callee) @call.request
 (#match? @_callee "[.](Get|Post|Put|Patch|Delete)(String|Stream|ByteArray|FromJson|AsJson)?Async(<.*>)?$"))
((object_creation_expression type: (_) @_type) @call.message (#eq? @_type "HttpRequestMessage"))
