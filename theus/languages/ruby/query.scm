; A class or a module is also the namespace of the constants in its body.
([(class name: [(constant) @name (scope_resolution name: (_) @name)] body: (_) @body @namespace)
  (module name: [(constant) @name (scope_resolution name: (_) @name)] body: (_) @body @namespace)])
([(class name: (scope_resolution scope: (_) @name) @body)
  (module name: (scope_resolution scope: (_) @name) @body)] @namespace
 (#not-match? @name "^::"))
([(class name: (scope_resolution scope: (_)? @name) @body)
  (module name: (scope_resolution scope: (_)? @name) @body)] @namespace
 (#match? @body "^::") (#set! absolute))
((class
   name: [(constant) @name (scope_resolution name: (_) @name)]
   superclass: (superclass (_) @bases)? body: (_)? @body) @definition.class
 (#set! scope "namespace") (#set! closed))
((module name: [(constant) @name (scope_resolution name: (_) @name)] body: (_)? @body)
   @definition.module
 (#set! scope "namespace") (#set! closed) (#set! mixin))
((assignment
   left: (constant) @name
   right: (call
     receiver: (constant) @_maker method: (_) @_how
     arguments: (argument_list . [(constant) (scope_resolution)] @bases)?
     block: (_)? @body)) @definition.class
 (#any-of? @_maker "Class" "Module" "Struct" "Data") (#any-of? @_how "new" "define")
 (#set! scope "namespace"))
((call
   receiver: (constant) @_maker method: (_) @_how
   arguments: (argument_list . [(constant) (scope_resolution)] @bases)?
   block: (_) @definition.class)
 (#any-of? @_maker "Class" "Module" "Struct" "Data") (#any-of? @_how "new" "define")
 (#set! hidden))
((assignment
   left: (constant)
   right: (call
     receiver: (constant) @_maker
     arguments: (argument_list (simple_symbol) @name @type @definition.field)))
 (#any-of? @_maker "Struct" "Data") (#set! sigil ":"))
((superclass (call
   receiver: (constant) @_maker
   arguments: (argument_list (simple_symbol) @name @type @definition.field)))
 (#any-of? @_maker "Struct" "Data") (#set! sigil ":"))
[(class "class" @hook.body) (module "module" @hook.body)]
((call receiver: (constant) @_maker block: (_ ["do" "{"] @hook.body))
 (#any-of? @_maker "Class" "Module" "Struct" "Data"))

((body_statement
   (call !receiver method: (_) @_how
     arguments: (argument_list [(constant) (scope_resolution) (self)] @base)))
 (#any-of? @_how "include" "extend" "prepend"))
((body_statement [(identifier) @_how (call !receiver method: (_) @_how)] @base)
 (#eq? @_how "module_function"))
((call
   receiver: [(constant) (scope_resolution)] @owner method: (_) @_how
   arguments: (argument_list . [(constant) (scope_resolution)] @bases .) @body) @extension
 (#any-of? @_how "include" "extend" "prepend"))
((body_statement
   (call !receiver method: (_) @_how
     arguments: (argument_list [(constant) (scope_resolution)] @hook.mixin)))
 (#any-of? @_how "include" "extend" "prepend"))

((method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @definition.function
 (#set! scope "function") (#set! closed))
((singleton_method object: (self) name: (_) @name parameters: (_)? @parameters body: (_)? @body)
   @definition.function
 (#set! scope "function") (#set! closed) (#set! static))
((singleton_method
   object: (constant) @_object name: (_) @name parameters: (_)? @parameters body: (_)? @body)
   @definition.function
 (#set! scope "function") (#set! closed) (#set! static))
((program (singleton_method object: (constant) @owner name: (_) @name) @definition.function))
((singleton_method
   object: (_) @_object name: (_) @name parameters: (_)? @parameters body: (_)? @body)
   @definition.function
 (#not-match? @_object "^(self$|[A-Z])") (#set! closed) (#set! unbound))
[(method "def" @hook.method) (singleton_method "def" @hook.method)]
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @name) block: (_) @body @type)
   @definition.function
 (#any-of? @_how "define_method" "let" "let!" "subject") (#set! sigil ":") (#set! scope "function"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @name) block: (_) @body)
   @definition.function
 (#eq? @_how "define_singleton_method") (#set! sigil ":") (#set! scope "function") (#set! static))
((call !receiver method: (_) @_how
   arguments: (argument_list . [(simple_symbol) @name (pair key: [(simple_symbol) (hash_key_symbol)] @name)])
   block: (_) @body) @definition.function
 (#eq? @_how "task") (#set! sigil ":") (#set! unbound))
((alias name: [(identifier) (constant) (operator) (setter) (simple_symbol)] @name) @type
   @definition.function
 (#set! sigil ":") (#set! scope "function"))
((call !receiver method: (_) @_how
   arguments: (argument_list . [(simple_symbol) (string . (string_content) .)] @name) @type)
   @definition.function
 (#eq? @_how "alias_method") (#set! sigil ":") (#set! scope "function"))
(alias alias: (_) @hook.aliased)
((call !receiver method: (_) @_how arguments: (argument_list (_) . (_) @hook.aliased))
 (#eq? @_how "alias_method"))
((call !receiver method: (_) @_how
   arguments: (argument_list [(simple_symbol) (string . (string_content) .)] @name @type))
   @definition.field
 (#any-of? @_how "attr" "attr_reader" "attr_writer" "attr_accessor")
 (#set! sigil ":") (#set! scope "class"))
; What `class << self` holds is the class's own. Each name here is defined by a pattern above.
((singleton_class body: (_ [
   (method name: (_) @name)
   (alias name: [(identifier) (constant) (operator) (setter) (simple_symbol)] @name)
   (call arguments: (argument_list (method name: (_) @name)))
   (_ (_ (method name: (_) @name)))] @definition.function))
 (#set! static))
((singleton_class body: (_ (call !receiver method: (_) @_how
   arguments: (argument_list [(simple_symbol) (string . (string_content) .)] @name))
   @definition.field))
 (#any-of? @_how "attr" "attr_reader" "attr_writer" "attr_accessor") (#set! static))
((singleton_class body: (_ (call !receiver method: (_) @_how
   arguments: (argument_list . [(simple_symbol) (string . (string_content) .)] @name))
   @definition.function))
 (#eq? @_how "alias_method") (#set! static))
((call method: (_) @_how block: (_ body: (_ (method name: (_) @name) @definition.function)))
 (#eq? @_how "class_methods") (#set! static))

((call method: (_) @_how block: (_ parameters: (_)? @parameters) @function)
 (#not-match? @_how "^(new|define|class_methods|included|class_eval)$"))
((call receiver: (_) @_maker method: (_) @_how block: (_ parameters: (_)? @parameters) @function)
 (#any-of? @_how "new" "define") (#not-match? @_maker "^(Class|Module|Struct|Data)$"))
((call method: (_) @_how block: (_ parameters: (_) @parameters) @function)
 (#any-of? @_how "new" "included" "class_eval"))
(lambda parameters: (_)? @parameters) @function
(method body: (body_statement (_) @return . [(rescue) (ensure)]))
(singleton_method body: (body_statement (_) @return . [(rescue) (ensure)]))
(method body: (_) @return)
(singleton_method body: (_) @return)
(call block: (_ body: (_) @return))
(return (argument_list . (_) @return .))

((assignment left: (constant) @name right: (_) @value) @definition.constant
 (#set! scope "namespace"))
((operator_assignment left: (constant) @name right: (_) @value) @definition.constant
 (#set! scope "namespace"))
((assignment left: (left_assignment_list (constant) @name)) @definition.constant
 (#set! scope "namespace"))
(assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @field
(operator_assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @field
((assignment left: (element_reference object: (_) @target) right: (_) @value) @flow (#set! slot "[]"))
((binary left: [(instance_variable) (class_variable) (constant)] @target operator: "<<" right: (_) @value)
   @flow
 (#set! slot "[]"))
((assignment left: (identifier) @name right: (_) @value) @local (#set! scope "function"))
((operator_assignment left: (identifier) @name operator: "||=" right: (_) @value) @local
 (#set! scope "function"))
((assignment left: (left_assignment_list) @name right: (_) @value) @local (#set! scope "function"))
((for pattern: (_) @name value: (in (_) @value)) @local (#set! via "element") (#set! scope "function"))
((rescue exceptions: (exceptions . (_) @type .)? variable: (exception_variable (identifier) @name))
   @local
 (#set! scope "function"))
((as_pattern value: (_) @type name: (_) @name) @local (#set! scope "function"))
([(in_clause pattern: (identifier) @name) (match_pattern pattern: (identifier) @name)
  (test_pattern pattern: (identifier) @name) (array_pattern (identifier) @name)
  (find_pattern (identifier) @name) (keyword_pattern value: (identifier) @name)
  (keyword_pattern key: (hash_key_symbol) @name !value)
  (array_pattern (splat_parameter name: (_) @name)) (hash_pattern (hash_splat_parameter name: (_) @name))
  (block_parameters locals: (_) @name)] @local
 (#set! scope "function"))

((call receiver: [(constant) (scope_resolution)] @type method: (_) @_how arguments: (_)? @arguments)
   @call
 (#eq? @_how "new"))
(call method: [(identifier) (super) (operator)] @callee arguments: (_)? @arguments block: (_)? @argument)
  @call
(call method: (constant) @callee arguments: (_)? @arguments) @call
[(identifier) (super)] @hook.bare
(pair key: (hash_key_symbol) @hook.bare !value)
[(element_reference) (binary)] @hook.operator
((call method: (_) @_how arguments: (argument_list . (simple_symbol) @hook.named))
 (#any-of? @_how "method" "respond_to?"))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @hook.callback))
 (#match? @_how "^((before|after|around)_\\w+|validate|helper_method)$"))
[(constant) (scope_resolution)] @use
(scope_resolution scope: (_) @ignore)
(comment) @comment

((call method: (_) @_how arguments: (argument_list)) @hook.require
 (#any-of? @_how "require" "require_relative" "load" "autoload"))
((element_reference object: (_) @_from . (string . (string_content) @env .))
 (#any-of? @_from "ENV" "::ENV"))
((call receiver: (_) @_from method: (_) @_how
   arguments: (argument_list . (string . (string_content) @env .)))
 (#any-of? @_from "ENV" "::ENV") (#any-of? @_how "fetch" "key?" "has_key?" "include?"))
