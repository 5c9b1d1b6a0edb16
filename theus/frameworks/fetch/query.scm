((call_expression function: (_) @_callee) @call.fetch
 (#match? @_callee "^(await\\s+)?([\\w$]+\\.)?(\\$?o?fetch|use(Lazy)?Fetch|useSWR(Immutable)?|sendBeacon)$"))
((new_expression constructor: (identifier) @_class) @call.fetch (#eq? @_class "EventSource"))
