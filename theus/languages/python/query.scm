; Decorators that change what a function is.
((decorated_definition
   (decorator [(identifier) (attribute)] @_decorator)
   definition: (function_definition name: (_) @name) @definition.function)
 (#match? @_decorator "(^|\\.)(\\w*property|setter|getter|deleter|reify|lazy_attribute)$")
 (#set! property))
((decorated_definition
   (decorator (identifier) @_decorator)
   definition: (function_definition name: (_) @name) @definition.function)
 (#eq? @_decorator "staticmethod")
 (#set! no_receiver))
((decorated_definition
   (decorator (identifier) @_decorator)
   definition: (function_definition name: (_) @name) @definition.function)
 (#eq? @_decorator "classmethod")
 (#set! static))
((decorated_definition
   (decorator [(identifier) (attribute)] @_decorator)
   definition: (function_definition name: (_) @name) @definition.function)
 (#match? @_decorator "(^|\\.)overload$")
 (#set! prototype))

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
((function_definition name: (_) @name) @definition.function
 (#match? @name "^test") (#set! provided))
((module (assignment left: (identifier) @_name right: (_) @hook.plugins))
 (#eq? @_name "pytest_plugins"))
((decorator (call function: (attribute attribute: (_) @_mark) arguments: (_) @hook.fixture_names))
 (#eq? @_mark "usefixtures"))

(function_definition
  name: (_) @name
  parameters: (_) @parameters
  return_type: (_)? @type
  body: (_) @body) @definition.function
(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(lambda parameters: (_)? @parameters) @function
(lambda body: (_) @return)
(return_statement (_) @return)
((yield (_) @return) (#set! via "yielded"))

(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @type) @definition.type
(function_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(class_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(type_parameter (type (constrained_type . (type) @name (type) @type) @type_parameter))

(assignment
  left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name
  type: (_)? @type
  right: (_)? @value) @definition.variable
(assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name)
  type: (_)? @type
  right: (_)? @value) @field

((for_statement left: (_) @name right: (_) @value) @local (#set! via "element"))
((for_in_clause left: (_) @name right: (_) @value) @local (#set! via "element") (#set! hoisted))
((with_item value: (as_pattern . (_) @value alias: (as_pattern_target (_) @name)) @local)
 (#set! via "entered"))
(except_clause value: (as_pattern . (_) @type alias: (as_pattern_target (_) @name)) @local)
((named_expression name: (_) @name value: (_) @value) @local (#set! scope "function"))
(case_pattern (dotted_name . (identifier) @name .) @local)
(keyword_pattern (dotted_name . (identifier) @name .) @local)
(splat_pattern (identifier) @name) @local
(as_pattern (case_pattern (class_pattern . (dotted_name) @type)) (identifier) @name) @local
(as_pattern (case_pattern) (identifier) @name) @local
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

[(import_statement) (import_from_statement)] @hook.import
[(global_statement) (nonlocal_statement)] @hook.outer
((assignment left: (identifier) @_name) @hook.public (#eq? @_name "__all__"))
((augmented_assignment left: (identifier) @_name) @hook.public (#eq? @_name "__all__"))
((call function: (identifier) @_callee) @hook.instance_test (#eq? @_callee "isinstance"))

(decorator [(identifier) (attribute)] @callee) @call
(primary_expression/identifier) @chain
(attribute
  object: [
    (call) (subscript) (parenthesized_expression) (await) (list) (list_comprehension) (dictionary)
    (dictionary_comprehension) (set) (tuple)]) @chain
(class_pattern . (dotted_name) @reference)
(generic_type . (identifier) @reference)
(type) @annotation
(type (string) @hook.quoted_type)
(comment) @comment

((call
   function: [(identifier) (attribute)] @_reader
   arguments: (argument_list . (string (string_content) @env)))
 (#match? @_reader "(^|\\.)(getenv|environ\\.(get|setdefault|pop))$"))
((subscript value: [(identifier) (attribute)] @_table subscript: (string (string_content) @env))
 (#match? @_table "(^|\\.)environ$"))
((comparison_operator . (string (string_content) @env) . (attribute) @_table)
 (#match? @_table "\\.environ$"))
