; pytest gives each parameter of a test or a fixture the fixture of that name.
((decorated_definition
   (decorator) @_decorator definition: (function_definition name: (_) @name) @definition.function)
 (#match? @_decorator "^@(\\w+\\.)?fixture\\b")
 (#set! provider) (#set! provided))
((decorated_definition
   (decorator (call function: (_) @_decorator arguments: (argument_list
     (keyword_argument name: (_) @_option value: (true)))))
   definition: (function_definition name: (_) @name) @definition.function)
 (#match? @_decorator "fixture$") (#eq? @_option "autouse")
 (#set! automatic))
((decorated_definition
   (decorator (call function: (_) @_decorator arguments: (argument_list
     (keyword_argument name: (_) @_option value: (string (string_content) @member)))))
   definition: (function_definition name: (_) @name) @definition.function)
 (#match? @_decorator "fixture$") (#eq? @_option "name"))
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
