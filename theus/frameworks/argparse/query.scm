((call function: [(identifier) (attribute)] @_name) @read.parser (#match? @_name "Parser$"))
((call function: (attribute attribute: (_) @_name)) @read.subparsers (#eq? @_name "add_subparsers"))
((call function: (attribute attribute: (_) @_name)) @read.subcommand (#eq? @_name "add_parser"))
((call function: (attribute attribute: (_) @_name)) @read.defaults (#eq? @_name "set_defaults"))
((call function: (attribute attribute: (_) @_name)) @read.parse
 (#any-of? @_name "parse_args" "parse_known_args" "parse_intermixed_args"))
