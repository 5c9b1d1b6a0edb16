((call function: [(identifier) (attribute)] @_name) @call.parser (#match? @_name "Parser$"))
((call function: (attribute attribute: (_) @_name)) @call.subparsers (#eq? @_name "add_subparsers"))
((call function: (attribute attribute: (_) @_name)) @call.subcommand (#eq? @_name "add_parser"))
((call function: (attribute attribute: (_) @_name)) @call.defaults (#eq? @_name "set_defaults"))
((call function: (attribute attribute: (_) @_name)) @call.parse
 (#any-of? @_name "parse_args" "parse_known_args" "parse_intermixed_args"))
