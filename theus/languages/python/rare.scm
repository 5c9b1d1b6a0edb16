((module (assignment left: (identifier) @_name right: (_) @hook.plugins))
 (#eq? @_name "pytest_plugins"))
((decorator (call function: (attribute attribute: (_) @_mark) arguments: (_) @hook.fixture_names))
 (#eq? @_mark "usefixtures"))

((assignment left: (identifier) @_name) @hook.public (#eq? @_name "__all__"))
((augmented_assignment left: (identifier) @_name) @hook.public (#eq? @_name "__all__"))

((call
   function: [(identifier) (attribute)] @_reader
   arguments: (argument_list . (string (string_content) @env)))
 (#match? @_reader "(^|\\.)(getenv|environ\\.(get|setdefault|pop))$"))
((subscript value: [(identifier) (attribute)] @_table subscript: (string (string_content) @env))
 (#match? @_table "(^|\\.)environ$"))
((comparison_operator . (string (string_content) @env) . (attribute) @_table)
 (#match? @_table "\\.environ$"))
