((call_expression function: (_) @_callee) @call.fetch
 (#match? @_callee "^(await\\s+)?([\\w$]+\\.)?(\\$?o?fetch|use(Lazy)?Fetch|useSWR(Immutable)?|sendBeacon)$"))
((new_expression constructor: (identifier) @_class) @call.fetch (#eq? @_class "EventSource"))
; A call that is given a path may be of a wrapper.
((call_expression arguments: (arguments [(string) (template_string) (binary_expression)] @_path))
 @call.path_call
 (#match? @_path "^[\"'`][\\w-]*/"))
